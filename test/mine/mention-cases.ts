// What each label hides. In a source, «name» marks a mention that must be hidden; nothing else may be.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { wrongSpans } from "../../bench/wrong-spans.js";
import { sampleCode } from "../../src/dataset/code/sample-code.js";
import { listParsers, openParser } from "../../src/index.js";
import { parseSource } from "../../src/mine/parsed-file.js";
import { Sampler } from "../../src/mine/sampler.js";
import { resolveSettings } from "../../src/mine/settings/resolve.js";
import { loadSteps } from "../../src/mine/steps.js";
import { writtenCode } from "../../src/models/source-reader.js";
import { splitSubtokens } from "../../src/tree/normalization.js";
import { TokenTable } from "../../src/tree/token-table.js";

/** By language: a source, and its file's path if that matters. The sample is the function of the first mention. */
const ofFunctions = {
  java: [
    "class A { static int «fact»(int n) { return A.«fact»(n - 1) + p.A.«fact»(1) + B.fact(n) + g(A::«fact»); } }",
    "class A<T extends C> extends B<D> { void «draw»() { B.«draw»(); ((B) this).«draw»(); C.draw(); D.draw(); } }",
    "class A { int «size»(int size) { this.size = size; return inner.size() + «size»(size); } }",
    'class A { void «findOne»() { check(this, "«findOne»"); log("a\\n«findOne» failed", "findOnes"); } }',
    'class A { void «open»() { log("cannot open it", "«open»", "in «open»()", "see A.«open» too"); } }',
    "class A { void «run»() { // Do the rest.\n «run»(); new B() { void run() { g(); } }; } }",
    "class Größe { int «maß»() { return Größe.«maß»() + g(this::«maß», maßen); } }",
    "class main { static int «f»() { return main.«f»(); } }",
    "enum A { B { int «apply»() { return A.«apply»(); } } }",
  ],
  py: [
    "class A:\n  @«size».setter\n  def «size»(self, size):\n    self._size = size\n",
    "class A(B):\n  @property\n  def «size»(self):\n    return super().«size» + inner.size + size\n",
    "class A(m.B):\n  def «load»(self):\n    m.B.«load»(self); Root.«load»(self); json.load(self); type(self).«load»(a)\n",
    "class A:\n  def «load»(self):\n    Other.«load»(self); m.Other[T].«load»(self=self); Other.load(a); a.load(self)\n",
    "class A(B):\n  def «pop»(this):\n    Root.«pop»(this); deque.«pop»(this); this.«pop»(); Root.pop(this.a)\n",
    "class A(B):\n  @property\n  def «size»(self):\n    return Root.«size».fget(self) + Root.size.fget(a)\n",
    "class A(B):\n  def «__new__»(cls):\n    return m.root.«__new__»(cls)\n",
    'def «ping»(x):\n  g("«ping»:", f"«ping»:{x}", "«ping»: no", "ping://a", "cannot ping it")\n',
    "class root: pass\nclass B(root): pass\nclass C: pass\nclass A(B):\n  @staticmethod\n  def «make»(a):\n    root.«make»(a); C.make(a); a.make()\n",
    "from . import Path\nimport os, a.Tree, b as ET\nclass A:\n  def «find»(self):\n    Path.find(self); a.Tree.find(self); ET.find(self); B.«find»(self)\n",
    "from .. import (\n  a,  # first\n  Path,\n)\nclass A(B):\n  def «find»(self):\n    return Path.find(self)\n",
    "from a import root\nclass A(B):\n  def «load»(self):\n    root.load(self)\n",
    "from a import root\nclass A(root):\n  def «load»(self):\n    root.«load»(self)\n",
    "import Queue\nfrom a import B\nclass A:\n  def «get»(self):\n    Queue.Queue.«get»(self); B.«get»(self)\n",
    "from . import B, C\nclass D(B): c = C()\nclass A:\n  def «get»(self):\n    B.«get»(self); C.«get»(self)\n",
    "def «walk»(xs):\n  g(walk=1)\n  return map(«walk», xs), os.walk(xs), f'{«walk»(1)} a walk'\n",
    "def «walk»(xs):\n  for a, walk in xs:\n    walk()\n  return walk\n",
    "def «size»(a):\n  size = len(a)\n  return [size]\n",
    "def «find_one»():\n  log('«find_one» failed', f'{a} «find_one»')\n",
    "class A:\n  def «wrap»(self):\n    def «wrap»():\n      pass\n    return «wrap»\n",
    "def «run»():\n  class B:\n    def run(self):\n      pass\n",
    ["import tools\ndef «parse»(a):\n  return tools.«parse»(a)\n", "tools.py"],
    ["def «parse»(parser):\n  return parser.parse()\n", "parser.py"],
  ],
  js: [
    "exports.«parse» = (text) => { const «parse» = (s) => s.trim(); return text.split().map(«parse»); };",
    "class A { «parse»(text) { const «parse» = function (s) { return s; }; return text.map(«parse»); } }",
    "function «walk»(xs) { xs.map(«walk»); setTimeout(«walk»); g({ walk: 1, a: «walk» }, ...«walk»()); a.walk(); }",
    "function «parse»(a) { return exports.«parse»(a) + module.exports.«parse»(a) + JSON.parse(a); }",
    "class A extends B { static «of»(a) { return A.«of»(a) + B.«of»(a) + this.constructor.«of»(a) + of; } }",
    "A.prototype.«draw» = function () { B.prototype.«draw».call(this); A.prototype.«draw»; C.prototype.draw.call(c); };",
    "function «size»(a) { { const { b, size } = a; g(size); } a.map((size) => size); return «size»; }",
    "function «findOne»(a) { return /^«findOne»\\d+$/i.test(a); }",
    "function «findOne»() { check(this, '«findOne»', `${a} «findOne»`); }",
    "class A { «run»(that) { const me = this; g(() => me.«run»()); that.run(); } }",
    "exports.«fooBar» = function () { return exports.«fooBar»(); };",
    "exports.fooBar = function «foo_bar»() { return exports.«fooBar»() + «foo_bar»() + a.fooBar() + fooBar; };",
    "const walk = function «visit»(a) { return a.map(«walk») + a.walk; };",
    "api.get = function «get»() { return api.«get»() + b.get(); };",
    "A.prototype.toText = async function «to_text»() { return this.«toText»(); };",
    "g({ fooBar: function «foo_bar»() { return this.«fooBar»(); } });",
    "g({ value: function «size»() { return this.value; } });",
    "function «check»(a) { a.pre('save', function «check»() { «check»(); }); return { check() {} }; }",
    "function «check»(a) { const «check» = () => 1; return «check»; }",
    "class A extends B { «[Symbol.iterator]»() { this[«Symbol.iterator»](); super[«Symbol.iterator»](); this.a[Symbol.iterator](); } }",
    "class A { «[kRun]»(a) { this[«kRun»](); A.prototype[«kRun»].call(a); a[kRun](); g(this.kRun, kRun); } }",
    "class A { «7»() { return this[«7»]() + a[7] + 7; } }",
    `class A { «"run"»() { this.«run»(); this['«run»'](); a.run(); } }`,
    "const api = { «get»() { return api.«get»() + this.api.get() + get; } };",
  ],
  ts: [
    "function «walk»(a: { walk: 1 }): walk { return a.b.map(«walk») as walk; }",
    "class A { «load»<T>() { (this as any).«load»(); this.«load»<T>(); this.a!.load(); } }",
    "namespace N { export function «gcd»(a) { return N.«gcd»(a); } }",
  ],
  c: [
    "int «walk»(struct walk *a) { each(a, «walk», &«walk»); a->walk(a); return 2 * «walk»(a); }",
    "int «size»(int a) { if (a) { int size = 1; g(size); } goto size; size: return «size»(a); }",
    'void «find_one»(void) { log("«find_one» failed"); }',
  ],
  cpp: [
    "namespace ns { int «gcd»(int a) { return ns::«gcd»(a) + ::ns::«gcd»(a) + std::gcd(a); } }",
    "struct A : public B<int> { void «draw»() { B<int>::«draw»(); g(&A::«draw»); b.draw(); g(*this).draw(); } };",
    "void A::«draw»() { Base::«draw»(); gfx::draw(); }",
    "Sig* F<Sig>::«New»(int r) { return v8::Sig::New(r); }",
    "Local<Text> A::«New»() { return Text::New(); }",
    "template <class Base> void A<Base>::«draw»() { Base::«draw»(); }",
    "struct A : B { static void «init»() { B::«init»(); Log::init(); } };",
    "int a;\nvoid «init»() { Log::init(); }",
    "void «draw»() { View::«draw»(); }",
    "struct A { void «draw»() { Other::draw(); } };",
    "struct A { int a; };\nvoid A::«draw»() { Other::draw(); }",
    "struct root {};\nclass B : public root {};\nclass A final : public B {};\nvoid A::«draw»() { root::«draw»(); Other::draw(); }",
    "struct B {};\nstruct A : B { using Up = B; typedef B Top; void «draw»() { Up::«draw»(); Top::«draw»(); C::draw(); } };",
    "struct B : Unknown {};\nstruct A : B { void «draw»() { Other::«draw»(); } };",
    "class A;\nclass Other {};\nvoid A::«draw»() { Other::«draw»(); }",
    "struct A /* a */ : B {};\nvoid A::«draw»() { Other::«draw»(); }",
    "struct Early {};\nstruct A : B {};\nstruct Late {};\nvoid A::«draw»() { Early::«draw»(); Late::draw(); }",
    '#include "a.h"\nstruct Local {};\nvoid A::«draw»() { Local::draw(); Other::«draw»(); }',
    "namespace Gfx { int a; }\nstruct Heir : A {};\nvoid A::«draw»() { Gfx::draw(); Heir::draw(); }",
    "struct A { template <int N> void «step»(int x) { this->«step»<0>(x); } };",
    "struct A { int «size»(int size) { return size; } };",
  ],
  cs: [
    "class A : B { void «Save»() { g(nameof(«Save»), «Save», A.«Save», B.«Save»(), base.«Save»(), a?.Save()); } }",
    "class A { Color «Color»() { Color c = new Color(); return Color.Red; } }",
  ],
  go: [
    "package p\nfunc «walk»(a T) { each(a, «walk»); g(T{walk: 1}); os.walk() }",
    "package p\nfunc «size»(a T) (size int) { size = 1; return size }",
    "package p\ntype A struct {\n\t*q.Base\n\tinner B\n}\nfunc (a *A) «Load»() { a.Base.«Load»(); (*A).«Load»(a); a.inner.Load() }",
  ],
  php: [
    "<?php function «rec»($rec) { return \\«rec»($rec) + «REC»(1) + Other\\rec() + array_map('«rec»', $rec); }",
    "<?php namespace App; function «rec»() { return \\App\\«rec»() + namespace\\«rec»(); }",
    "<?php class A extends B { function «getId»() { A::«GetID»(); B::«getId»(); g([$this, '«getId»'], $this->getId); } }",
  ],
  rb: [
    "class A < B\n def self.«load»(a) = A.«load»(a) + B.«load»(a) + C.load(a)\nend",
    "def «each»(a) = enum_for(:«each», each: 1) + a.map(&:each) + a.send(:each) + @each + each? + :each!",
    "def «save!» = save + self.«save!» + send(:«save!»)",
    "def «name=»(v)\n self.«name» = v\n self.«name» ||= v\n self.«name», b = v\n a.name = self.name == v\n name = @name = v\nend",
    "def «name=»(v)\n g(self.name, b = 1)\n send(:«name=», v)\nend",
    "module M\n class << self\n def «run» = M.«run»\n end\nend",
  ],
  rs: [
    "fn «fib»(n: u8) -> u8 { crate::«fib»(n) + self::«fib»(n) + other::fib(n) + n.map(«fib») + fib!(n) }",
    "impl fmt::Show for A<T> { fn «fmt»(&self) -> fmt::Result { A::«fmt»(self); Show::«fmt»(self, a); self.0.fmt(); self.fmt } }",
    "impl fmt::Debug for A { fn «fmt»(&self, f: F) { fmt::Debug::fmt(&self.iter, f); Debug::fmt(&**self, f); Debug::fmt(a, f) } }",
    "impl Default for A { fn «default»() -> A { A(Default::default()) } }",
    "fn «read»(a: T) { fn «read»(a: U) {} «read»(a.b) }",
    "impl Lock { fn «new»() -> Lock { Lock(sync::Lock::new(), crate::Lock::«new»()) } }",
    "fn «len»(a: T) -> u8 { match a { Some(len) => len, _ => 0 } }",
    ["fn «read»() { crate::fs::«read»(); std::fs::read(); }", "fs/mod.rs"],
  ],
};

const ofFiles = {
  java: [
    [
      'class «Stack» { «Stack»() { log("«Stack» is full", "a stack"); } static «Stack» of(B stack) { return new «Stack»(); } }',
      "Stack.java",
    ],
    ["class «Stack» { int a; int f() { return g(a); } }", "Stack.java"],
    ["package a.sql; class «Date» extends a.util.Date { a.sql.«Date» b; }", "Date.java"],
  ],
  py: [
    ["import decimal\nfrom decimal import Decimal\na = decimal.Decimal(Decimal(1))\n", "decimal.py"],
    ["import queue\nclass «Queue»(queue.Queue):\n  pass\n", "queue.py"],
    ["from acme.models.«user» import «User»\n«User»()\n", "user.py"],
    ["class «UserStore»:\n  def f(self, user_store):\n    return «UserStore»(user_store)\n", "user_store.py"],
  ],
  js: [
    ["import './«parse».css';\nexport function «parse»(a) { return «parse»(JSON.parse(a)); }", "parse.js"],
    ["import «Stack» from './«Stack»';\nnew «Stack»();", "Stack.test.js"],
    ["const debug = require('debug');\ndebug('a');", "debug.js"],
    ["import * as ui from 'ui/button';\nexport class «Button» extends ui.Button {}", "Button.js"],
  ],
  ts: [["export class «UserService» { a: «UserService»; }", "user.service.ts"]],
  c: [
    ["#ifndef «LIB_STACK_H»\n#define «LIB_STACK_H»\nstruct «stack» { struct «stack» *next; };\n#endif\n", "stack.h"],
    ["/* A. */\n#ifndef «foo_h»\n#define «foo_h»\nint foo_height;\n#endif\n", "foo.h"],
    ["#if !defined(«UserStoreIncluded»)\n#define «UserStoreIncluded» 1\nint a;\n#endif\n", "UserStore.h"],
    ['#define «lapi_c»\n#define LUA_CORE\n#include "«lapi».h"\nint a;\n', "lapi.c"],
    ["#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n#include <time.h>\n#include <sys/time.h>\nint a;\n", "time.c"],
  ],
  cpp: [
    ["#ifndef «my_user_store_h»\n#define «my_user_store_h»\nint a;\n#endif\n", "UserStore.hpp"],
    ["namespace a { class «Value» { v8::Value b; a::«Value» *c; }; }", "value.h"],
    ['#include "lib/«stack».h"\nvoid «Stack»::push() { g(); }\n', "stack.cc"],
  ],
  cs: [
    ["class «Timer» { System.Threading.Timer a; }", "Timer.cs"],
    ["class «Stack» { «Stack»() { g(nameof(«Stack»)); } }", "Stack.cs"],
  ],
  go: [
    ['package p\nimport "time"\nfunc f(t time.Time) { g(time.Second) }', "time.go"],
    ['package p\nimport (\n\t"time"\n)\ntype «Time» struct{ a time.Time }\n', "time.go"],
    ["package p\ntype «Stack» struct{}\nfunc (s *«Stack») f() {}", "stack.go"],
  ],
  php: [
    ["<?php namespace A; class «Error» extends \\Error { function f(B\\Error $a, \\A\\«Error» $b) {} }", "Error.php"],
    ["<?php class «Stack» { function f() { return new «Stack»(); } }", "Stack.php"],
  ],
  rb: [
    ["require 'logger'\nmodule A\n class «Logger» < ::Logger\n  B = A::«Logger»\n end\nend", "logger.rb"],
    ["require '«ripper»/core'\n", "ripper.rb"],
    ["module «UserStore»\n def f = «UserStore».g\nend", "user_store.rb"],
  ],
  rs: [
    ["struct «Stack»;\nimpl «Stack» { fn f() -> «Stack» { «Stack» } }", "stack.rs"],
    ["impl std::error::Error for A {}\nmod «error» {}", "error.rs"],
    ["use std::io;\nstruct «Error»(io::Error);\nimpl std::error::Error for «Error» {}", "error.rs"],
  ],
};

const ofFolders = {
  java: [
    "package «com.acme.billing»;\nimport «com.acme.billing».tax.Rate;\nimport java.util.List;\nclass A { «com.acme.billing».B b; B f() { return new B(g(b)); } }",
  ],
  py: ["from «acme.billing».tax import rate\nimport «acme.billing».b\nimport os.path\n«acme.billing».b.f()\n"],
  js: ["import a from '«../billing»/a.js';\nimport b from './billing.js';\nimport c from 'c/billing/c';"],
  ts: ["namespace «Acme.Billing» { «Acme.Billing».f(); }"],
  c: [
    "#ifndef «ACME_BILLING_A_H_»\n#define «ACME_BILLING_A_H_»\nint a;\n#endif\n",
    "#ifndef «other_h»\n#define «other_h»\nint a;\n#endif\n",
    '#include "«billing»/a.h"\n#include <sys/b.h>\nint a;\n',
  ],
  cpp: [
    "#ifndef «BILLING_A_H_»\n#define «BILLING_A_H_»\nnamespace «billing» { int f(); }\n#endif\n",
    "namespace «acme» { namespace «billing» { int a = «acme»::b + «acme::billing»::d + std::c; } }\nusing namespace «billing»;",
  ],
  cs: ["using «Acme.Billing».Tax;\nusing System;\nnamespace «Acme.Billing» { class A { } }"],
  go: [
    'package «billing_test»\nimport (\n\t"«acme.org/billing»"\n\t"os"\n)\nvar a = «billing».B',
    "package «billing»\nfunc f(billing T) { billing.Send() }",
  ],
  php: ["<?php namespace «Acme\\Billing»;\nuse «Acme\\Billing»\\Tax;\nuse Other\\B;\nnew \\«Acme\\Billing»\\A();"],
  rb: [
    "require '«acme/billing»/tax'\nmodule «Acme»\n class «Billing»::A\n  B = «Acme»::C\n end\nend",
    "class «Acme::Billing»\n class A\n end\nend",
  ],
  rs: ["use «crate::billing»::Tax;\nuse crate::other::B;"],
};

const MARKED = /«(.*?)»/g;

const cases = [
  ["function name", ofFunctions],
  ["file name", ofFiles],
  ["folder name", ofFolders],
];

const inJavaScript = [
  ["class A { @() { return 1; } }", "#g", '"g-h"', "7", "[Symbol.iterator]", "delete", "get"],
  ["class A { @(n) { return this.@(n); } }", "#g", "property_identifier"],
  ["class A { [@]() { return this[@](); } }", "Symbol.iterator"],
  ["class A { @ = () => 1; }", "#g", '"g"', "[g]"],
  ["x = { @: function () {} };", '"g"', "7", "[g]"],
  ["function @() { return @(); }", "identifier", "of"],
];

/** By language: a source, and names that must give the same tree as `f` does in the place of each `@`. */
const specialNames = {
  java: [["class A { int @(int a) { return this.@(a); } }", "open", "with", "to", "record"]],
  rb: [
    ["def @(v)\n  v\nend", "g=", "+", "[]", "[]=", "<=>", "-@", "g?", "Integer", "class"],
    ["def self.@(v)\n  self.@(v)\nend", "g!", "Integer"],
  ],
  cpp: [
    ["int @(A a) { return @(a); }", "operator()", "operator[]", "operator++"],
    ["int A::@(int a) { if (a) return this->@(a); return B::@(a); }", "operator=", "operator[]", "operator<<"],
    ["struct A { A &@(int a) { return *this; } };", "operator=", "operator()"],
    ["struct A { int @(int a); };", "operator==", "operator()"],
    ["struct A { template <class T> int @(T a) { return 1; } };", "operator()"],
    ["struct A { friend int @(A a) { return 1; } };", "operator-"],
  ],
  cs: [["class A { A @(A a) { return @(a); } }", "@class", "get"]],
  js: inJavaScript,
  ts: inJavaScript,
  py: [["def @(a):\n  return @(a)\n", "match", "case", "type", "print"]],
  rs: [["fn @() { assert!(Self::@()); }", "r#match", "default", "union", "bool"]],
  php: [["<?php class A { function @() { return $this->@(); } }", "list", "print", "name"]],
};

/** By language: sources in which the nodes around a name depend on it. The masks' own type must not. */
const specialPlaces = {
  cpp: ["A::operator bool() { return 1; }", "A::~A() { g(); }"],
  cs: [
    ...["A operator +", "A operator !", "bool operator true", "implicit operator int"].map(
      (head) => `class A { public static ${head}(A a) { return a; } }`,
    ),
    "class A { A where(A a) { return where(a); } }",
  ],
};

/** Runs every case under those parsers that pass `isWanted`. */
export function describeMentions(isWanted) {
  describe.each(listParsers().filter(({ parser }) => isWanted(parser)))("$language under $parser", (pair) => {
    const { language } = pair;
    let parser;
    beforeAll(async () => {
      parser = await openParser(pair.parser, language);
    });
    afterAll(() => parser?.close());

    async function firstSample(label, text, origin) {
      const settings = await resolveSettings({ label, filters: [], parser: { onSyntaxError: "skip" } });
      const source = { path: "a", language, content: { text, hasBadBytes: false }, ...origin };
      const setup = { settings, steps: await loadSteps(settings), tokens: new TokenTable("subtokens") };
      const parsed = await parseSource(source, parser, settings, setup.steps.label.step.unit);
      const sampler = new Sampler(setup, source, parsed);
      return sampler.sample(sampler.fragments()[0]);
    }

    const shapeOf = ({ tree }) => tree.root.subtree().map(({ type, token, parent }) => [type, token, parent?.index]);
    const named = (text, mask = "recursive") =>
      firstSample({ name: "function name", mask, constructors: true }, text, { file: "/a/code" });

    for (const [source, ...names] of specialNames[language] ?? []) {
      test.each(names)(`the mask of %s is as any other in ${source}`, async (name) => {
        const [special, plain] = [name, "f"].map((one) => source.replaceAll("@", () => one));
        for (const mask of ["recursive", "all"]) {
          expect(shapeOf(await named(special, mask))).toEqual(shapeOf(await named(plain, mask)));
        }
      });
    }

    for (const source of specialPlaces[language] ?? []) {
      test(`the mask has an ordinary name's type in ${source}`, async () => {
        const shape = shapeOf(await named(source));
        const masks = shape.filter(([, token]) => token === "METHOD_NAME");
        expect(new Set(masks.map(([type]) => type))).toEqual(
          new Set([pair.parser === "srcml" ? "name" : "identifier"]),
        );
        expect(masks.map(([, , parent]) => shape[parent][0])).not.toContain("identifier");
      });
    }

    const rows = cases.flatMap(([label, byLanguage]) =>
      (byLanguage[language] ?? []).map((one) => ({ label, marked: [one].flat()[0], path: [one].flat()[1] ?? "a" })),
    );
    test.each(rows)("$label: $marked", async ({ label, marked, path }) => {
      const text = marked.replace(MARKED, "$1");
      const sample = await firstSample(label, text, { file: `/acme/billing/${path}` });
      const mark = (all, { start, end }) => `${all.slice(0, start)}«${all.slice(start, end)}»${all.slice(end)}`;
      expect(sample.masked.reduceRight(mark, text)).toBe(marked);

      // The tree has a hidden word only if the code has it too.
      const code = sampleCode(sample);
      expect(wrongSpans(sample)).toEqual([]);
      const tokens = sample.tree.root.subtree().flatMap(({ token }) => token ?? []);
      const wordsOf = (spelled) => splitSubtokens(spelled.replaceAll("METHOD_NAME", " "));
      const hidden = wordsOf((marked.match(MARKED) ?? []).join(" ")).filter((word) => !wordsOf(code).includes(word));
      expect(wordsOf(tokens.join(" ")).filter((word) => hidden.includes(word))).toEqual([]);

      // `reduce` and `attack` mine a sample's text again, out of its file. Stored code is mined again too.
      const alone = { file: "/a/code", row: { id: null, label: null } };
      const again = await firstSample(label, writtenCode(sample), { ...alone, surroundings: sample.surroundings() });
      expect(sampleCode(again).trim()).toBe(code.trim());
      const stored = await firstSample(label, code, alone);
      expect(stored.masked).toHaveLength(sample.masked.length);
    });
  });
}
