// The functions of docs/reference/languages.md, read off the TypeScript compiler's own trees.
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import ts from "typescript";
import { sourceFilesIn } from "./languages-corpus.js";

/** As treemill's ids are: path:line:column of each name. */
export function listWithCompiler(folder: string): string[] {
  return sourceFilesIn(folder, "ts").flatMap((path) => {
    const text = readFileSync(path, "utf8").replace(/^\ufeff/, "");
    const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
    const ids: string[] = [];
    const waiting: ts.Node[] = [file];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      node.forEachChild((child) => void waiting.push(child));
      const name = nameOf(node);
      if (!name) continue;
      const { line, character } = file.getLineAndCharacterOfPosition(name.getStart());
      ids.push(`${relative(folder, path)}:${line + 1}:${character + 1}`);
    }
    return ids;
  });
}

function nameOf(node: ts.Node): ts.Node | undefined {
  if (ts.isConstructorDeclaration(node)) {
    return node.getChildren().find(({ kind }) => kind === ts.SyntaxKind.ConstructorKeyword);
  }
  if (ts.isArrowFunction(node) || ts.isFunctionExpression(node)) return node.name ?? boundName(node);
  return ts.isFunctionLike(node) ? node.name : undefined;
}

function boundName(lambda: ts.Expression): ts.Node | undefined {
  const isWrapper = (node: ts.Node): boolean =>
    ts.isParenthesizedExpression(node) || ts.isAsExpression(node) || ts.isSatisfiesExpression(node);
  const binder = ts.findAncestor(lambda.parent, (node) => !isWrapper(node)) as ts.Node;
  if (ts.isPropertyAssignment(binder) || ts.isPropertyDeclaration(binder)) return binder.name;
  if (ts.isVariableDeclaration(binder)) return ts.isIdentifier(binder.name) ? binder.name : undefined;
  if (!ts.isBinaryExpression(binder) || binder.operatorToken.kind !== ts.SyntaxKind.EqualsToken) return undefined;
  const { left } = binder;
  if (ts.isIdentifier(left)) return left;
  return ts.isPropertyAccessExpression(left) && left.getText() !== "module.exports" ? left.name : undefined;
}
