package main

import (
	"fmt"
	"os"

	"github.com/clvalidate/clvalidate/parser"
	"github.com/clvalidate/clvalidate/validator"
)

func main() {
	for _, name := range os.Args[1:] {
		text, _ := os.ReadFile(name)
		tree, _ := parser.Parse(name, text, parser.Options{})
		_, ds := validator.Check(tree, validator.Options{})
		for _, d := range ds {
			fmt.Print(d.Text(false))
		}
	}
}
