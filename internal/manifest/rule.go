package manifest

import (
	"fmt"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
)

// rule is a CEL expression about self that must be true.
type rule struct {
	Rule      string `yaml:"rule"`
	Message   string `yaml:"message"`
	FieldPath string `yaml:"fieldPath"`
}

var ruleEnv = sync.OnceValue(func() *cel.Env {
	env, err := cel.NewEnv()
	if err != nil {
		panic(fmt.Sprintf("CEL's standard environment is broken: %v", err))
	}
	return env
})

func (r rule) check(self any, at path) []fault {
	for name := range strings.FieldsFuncSeq(r.FieldPath, func(c rune) bool { return c == '.' }) {
		at = at.with(name)
	}
	holds, err := r.eval(self)
	switch {
	case err != nil:
		return []fault{{at, fmt.Sprintf("%s (%v)", r.Message, err)}}
	case !holds:
		return []fault{{at, r.Message}}
	}
	return nil
}

func (r rule) eval(self any) (bool, error) {
	// Type checking is left to the API server, which does it when the CRD is installed.
	parsed, issues := ruleEnv().Parse(r.Rule)
	if issues.Err() != nil {
		return false, issues.Err()
	}
	program, err := ruleEnv().Program(parsed)
	if err != nil {
		return false, err
	}
	result, _, err := program.Eval(map[string]any{"self": self})
	return err == nil && result.Value() == true, err
}
