// Prints go/cfg's graph of each function, as a line of JSON for each file that is named.
package main

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"unicode/utf16"

	"golang.org/x/tools/go/cfg"
)

type block struct {
	Events [][3]int `json:"events"`
	Next   []int32  `json:"next"`
}

func main() {
	for _, path := range os.Args[1:] {
		text, _ := os.ReadFile(path)
		file, err := parser.ParseFile(token.NewFileSet(), path, text, 0)
		// Offsets count bytes here, and UTF-16 units in treemill.
		if err != nil || len(utf16.Encode([]rune(string(text)))) != len(text) {
			continue
		}
		functions := [][]block{}
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && function.Body != nil {
				functions = append(functions, blocksOf(function))
			}
		}
		json.NewEncoder(os.Stdout).Encode(map[string]any{"file": path, "functions": functions})
	}
}

func mayReturn(call *ast.CallExpr) bool {
	name, ok := call.Fun.(*ast.Ident)
	return !ok || name.Name != "panic"
}

// The variables that an inner function shares, or that a key of a literal may name, which only types could tell.
func leftOut(function *ast.FuncDecl) map[*ast.Object]bool {
	found := map[*ast.Object]bool{}
	ast.Inspect(function, func(node ast.Node) bool {
		if pair, ok := node.(*ast.KeyValueExpr); ok {
			if name, ok := pair.Key.(*ast.Ident); ok {
				found[name.Obj] = true
			}
		}
		if _, ok := node.(*ast.FuncLit); ok {
			ast.Inspect(node, func(inner ast.Node) bool {
				if name, ok := inner.(*ast.Ident); ok {
					found[name.Obj] = true
				}
				return true
			})
		}
		return true
	})
	return found
}

// The named results share the offset of a bare return, so it is judged for all of them or for none.
func judgedResults(function *ast.FuncDecl, skipped map[*ast.Object]bool) []*ast.Ident {
	if function.Type.Results == nil {
		return nil
	}
	var names []*ast.Ident
	for _, field := range function.Type.Results.List {
		for _, name := range field.Names {
			if name.Obj != nil && skipped[name.Obj] {
				return nil
			}
			names = append(names, name)
		}
	}
	return names
}

func blocksOf(function *ast.FuncDecl) []block {
	skipped := leftOut(function)
	var events [][3]int
	var visit func(node ast.Node, isWrite int)
	visit = func(node ast.Node, isWrite int) {
		switch own := node.(type) {
		case *ast.Ident:
			if object := own.Obj; object != nil && !skipped[object] && object.Kind == ast.Var &&
				own.Name != "_" && function.Pos() <= object.Pos() && object.Pos() < function.End() {
				events = append(events, [3]int{int(object.Pos()), int(own.Pos()) - 1, isWrite})
			}
		case *ast.AssignStmt:
			for _, target := range own.Lhs {
				if _, isName := target.(*ast.Ident); !isName || own.Tok != token.ASSIGN && own.Tok != token.DEFINE {
					visit(target, 0)
				}
			}
			for _, value := range own.Rhs {
				visit(value, 0)
			}
			for _, target := range own.Lhs {
				if name, ok := target.(*ast.Ident); ok {
					visit(name, 1)
				}
			}
		case *ast.ReturnStmt:
			for _, value := range own.Results {
				visit(value, 0)
			}
			// A bare return reads the named results. go/cfg adds one at a body's end, where the text has none.
			if len(own.Results) == 0 && own.Pos() != function.Body.Rbrace {
				for _, name := range judgedResults(function, skipped) {
					visit(&ast.Ident{NamePos: own.Pos(), Name: name.Name, Obj: name.Obj}, 0)
				}
			}
		case *ast.IncDecStmt:
			visit(own.X, 0)
			if name, ok := own.X.(*ast.Ident); ok {
				visit(name, 1)
			}
		case *ast.ValueSpec:
			for _, value := range own.Values {
				visit(value, 0)
			}
			for _, name := range own.Names {
				visit(name, 1)
			}
		default:
			ast.Inspect(node, func(child ast.Node) bool {
				if child != node && child != nil {
					visit(child, 0)
				}
				return child == node
			})
		}
	}
	// go/cfg lists the targets of `range` before the loop, and those of `select` before any case is chosen.
	early := map[ast.Node]bool{}
	graph := cfg.New(function.Body, mayReturn)
	for _, own := range graph.Blocks {
		if loop, ok := own.Stmt.(*ast.RangeStmt); ok {
			early[loop.Key], early[loop.Value] = true, true
		} else if clause, ok := own.Stmt.(*ast.CommClause); ok {
			early[clause.Comm] = true
			if receive, ok := clause.Comm.(*ast.AssignStmt); ok {
				early[receive.Lhs[0]] = true
			}
		}
	}
	blocks := []block{}
	for _, own := range graph.Blocks {
		events = [][3]int{}
		for _, list := range []*ast.FieldList{function.Recv, function.Type.Params, function.Type.Results} {
			for at := 0; own.Index == 0 && list != nil && at < len(list.List); at++ {
				for _, name := range list.List[at].Names {
					visit(name, 1)
				}
			}
		}
		if loop, ok := own.Stmt.(*ast.RangeStmt); ok && own.Kind == cfg.KindRangeBody {
			for _, target := range []ast.Expr{loop.Key, loop.Value} {
				if target != nil {
					visit(target, 1)
				}
			}
		} else if clause, ok := own.Stmt.(*ast.CommClause); ok && own.Kind == cfg.KindSelectCaseBody {
			visit(clause.Comm, 0)
		}
		for _, node := range own.Nodes {
			if !early[node] {
				visit(node, 0)
			}
		}
		next := []int32{}
		for _, successor := range own.Succs {
			next = append(next, successor.Index)
		}
		blocks = append(blocks, block{events, next})
	}
	return blocks
}
