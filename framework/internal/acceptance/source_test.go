package acceptance_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"regexp"
	"testing"
)

// Go evaluates every argument, so cmp.Or(a(), b()) reads like a sequence of steps and is none.
func TestErrorsAreNotChosenWithOr(t *testing.T) {
	t.Parallel()
	errorLike := regexp.MustCompile(`^(ctx|err|errors|\w+Err|Err[A-Z]\w+|Errorf)$`)
	files := token.NewFileSet()
	must(t, filepath.WalkDir(checkout, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		for node := range ast.Preorder(file) {
			call, isCall := node.(*ast.CallExpr)
			if !isCall || types.ExprString(call.Fun) != "cmp.Or" {
				continue
			}
			for part := range ast.Preorder(call) {
				if name, ok := part.(*ast.Ident); ok && errorLike.MatchString(name.Name) {
					t.Errorf("%s: check each error, or use errors.Join", files.Position(call.Pos()))
				}
			}
		}
		return err
	}))
}
