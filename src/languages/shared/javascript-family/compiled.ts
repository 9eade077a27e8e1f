// What compilers and bundlers of JavaScript leave in place of a signature.

const SOURCE_MAP = /^\/\/[#@] sourceMappingURL=(?:data:[\w/+;,=-]+|[^\s`"\x27]+\.map)$/;
const BUNDLER = /^(?:\/\*{6}\/.*webpackBootstrap|var __(?:commonJS|toCommonJS|toESM) = )/m;

export function whyCompiled(head: string, text: string): string | undefined {
  if (BUNDLER.test(head)) return "a bundler wrote it";
  const code = text.trimEnd();
  return SOURCE_MAP.test(code.slice(code.lastIndexOf("\n") + 1)) ? "it was compiled, and has a source map" : undefined;
}
