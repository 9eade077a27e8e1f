// A function called `hasX` has the doc "Doc of X." and `twoX` has a second line, "More.". `lacksX` has none.
export function expectedDocs(source) {
  const entries = [...source.matchAll(/\b(has|two|lacks)([A-Z]\w*)/g)].map(([name, kind, rest]) => {
    return [name, { has: `Doc of ${rest}.`, two: `Doc of ${rest}.\nMore.` }[kind]];
  });
  return Object.fromEntries(entries);
}

const javascript = `/** A module. */

function lacksHeader() {}
/** Doc of Export. */
export default async function hasExport() {}
/**
 * Doc of Arrow.
 * More.
 */
// eslint-disable-next-line
export const twoArrow = () => 1, lacksSecond = () => 2;
// Plain.
function lacksPlain() {}
/** @typedef {number} Size */
function lacksType() {}
/** Doc of Assigned. */
A.prototype.hasAssigned = function () {};
const object = {
  /** Doc of Pair. */
  hasPair: function () {},
};
/** Of the class. */
class A {
  lacksFirst() {}
  /** Doc of Decorated. */
  @bind({ a: (1) })
  @log
  static hasDecorated() {}
  /** Of the field. */
  @input() field = make()
  lacksField() {}
  /** Doc of Property. */
  hasProperty = () => 1;
}`;

const c = `/* Copyright (c) 2020 Someone. */
int lacksLicence(void) { return 0; }
// Section.

// Doc of Run.
// More.
static int twoRun(void) { return 0; }
/*
   Doc of Block.
   More.
*/
// NOLINTNEXTLINE
int *
twoBlock(void) { return 0; }
/*! Doc of Doxygen. */

int hasDoxygen(void) { return 0; }
/* Helpers */

int lacksGap(void) { return 0; }
int a; // Of a.
int lacksTrailing(void) { return 0; }
int b;
///< Of b.

int lacksMember(void) { return 0; }
// int old(void) {
// }
int lacksCode(void) { return 0; }
/// Doc of Slashes.
/// More.
// A remark.
int twoSlashes(void) { return 0; }
`;

export const documented = {
  java: `/** Of the class. */
class A {
  void lacksFirst() {}
  /**
   * Doc of Annotated.
   * More.
   */
  @Deprecated
  public <T> void twoAnnotated() {
    new Object() { /** Doc of Inner. */ void hasInner() {} };
  }
  /** Stale. */
  /** Doc of Gap. **/

  void hasGap() {}
  /** Doc of Remark. */
  // A remark.
  /* Another. */
  int hasRemark() { return 0; }
  /* Plain. */
  void lacksPlain() {}
  /**/
  void lacksEmpty() {}
  int a; /** Of a. */
  void lacksTrailing() {}
  /** Of old. */
  // void old() {}

  void lacksOld() {}
  @Deprecated /** Too late. */ void lacksLate() {}
  interface B {
    /** Doc of Abstract. */
    void hasAbstract();
  }
}`,
  py: `# A comment.
def lacksComment():
    x = 1
    "Too late."

class A:
    "Of the class."
    @staticmethod
    async def twoMethod():
        # A remark.
        """Doc of Method.
        More.
        """
        def hasInner(): 'Doc ' "of\\x20Inner."
    def lacksFormat(self): f"Not {self}."
`,
  js: javascript,
  ts: `${javascript}
interface B {
  /** Doc of Signature. */
  hasSignature(): void;
}
/** Doc of Declared. */
export declare function hasDeclared(): void;
/** Doc of Typed. */
const hasTyped: Maker<number> = () => 1;`,
  c,
  cpp: `${c}
/// Doc of Template.
template <class T> [[nodiscard]] T hasTemplate() { return {}; }
// Doc of Linkage.
extern "C" int hasLinkage() { return 0; }
class A {
  // Of the part.
 public:
  void lacksAccess() {}
};`,
  cs: `class A {
  /// Doc of Attribute.
  /// More.
  [Obsolete("x")]
  public void twoAttribute() {}
  /** Doc of Block. */
  void hasBlock() {}
  // Plain.
  //// Struck out.
  void lacksPlain() {}
}`,
  go: `// Of the package.
package a
func lacksPackage() {}

// Doc of Method.
// More.
//
//go:noinline
func (a *A) twoMethod() {}

//go:nosplit
func lacksDirective() {}

// Section.

func lacksGap() {} // Trailing.
func lacksTrailing() {}

/* Doc of Block. */
func hasBlock() {}
`,
  php: `<?php
/**
 * @package A
 */

function lacksHeader() {}
class A {
  /**
   * Doc of Attribute.
   * More.
   */
  #[Pure]
  public function twoAttribute() {}
  # Plain.
  function lacksPlain() {}
}`,
  rb: `# frozen_string_literal: true
def lacksMagic; end
class A
  # Doc of First.
  # More.
  # rubocop:disable Naming
  def twoFirst; end

  # Doc of Private.
  private def hasPrivate; end

  # Doc of Typed.
  sig { returns(Integer) }
  def self.hasTyped; end

  ##
  # Doc of Gap.

  def hasGap; end

  # Helpers

  def lacksGap; end # Trailing.
  def lacksTrailing; end

  # Of the rest.
  private
  def lacksSection; end
=begin
Doc of Block.
More.
=end
  def twoBlock; end
end
`,
  rs: `//! Of the module.
fn lacksInner() {}
/// Doc of Split.
#[inline]
// A remark.
/// More.
#[cfg(all(a, b))]
pub fn twoSplit() {}
#[doc = "Doc of Attribute."]
#[doc(hidden)]
fn hasAttribute() {}
impl A {
    /** Doc of Block. */
    fn hasBlock() {}
    //// Struck out.
    fn lacksPlain() {}
}`,
};
