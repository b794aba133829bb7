package launch

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const commented = `// launch: --kernel a --global 4
//   --arg 'p=@my file.npy'
// ------------
// --arg prose=1
/* // launch: --kernel hidden
// launch: --kernel hidden */ char *s = "\" // launch: --kernel hidden";
#error don't // launch: --kernel trailing
	//launch:--kernel b --kernel c`

func TestLaunchComments(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split(commented, ""), "\x00") + "\x00"
	for _, text := range []string{
		commented, "\ufeff" + commented, strings.ReplaceAll(commented, "\n", " \r\n"), strings.ReplaceAll(commented, "\n", "\r"),
		commented + "\n// caf\xe9\n", utf16,
	} {
		launches, err := FromComments(Comments("dir/k.cl", []byte(text)))
		require.NoError(t, err)
		var got []string
		for _, options := range launches {
			got = append(got, strings.Join(Spell(options), " "))
		}
		require.Equal(t, []string{"--kernel a --global 4 --arg 'p=@my file.npy'", "--kernel b", "--kernel c"}, got, "%q", text)
		arg := launches[0][2]
		assert.Equal(t, []any{"dir", 2, 12}, []any{arg.Dir, arg.At.Line, arg.At.Column})
	}
}

func TestFaultyLaunchComments(t *testing.T) {
	for text, want := range map[string]string{
		"// launch:":                        "k.cl:1:11: this launch has no options",
		"\n// launch: global 4":             `k.cl:2:12: "global" is no launch option`,
		"// launch: --save p=x":             "a comment cannot write files",
		"// launch: --global 4\n// --arg '": "k.cl:2:10: this word lacks a closing '",
	} {
		_, err := FromComments(Comments("k.cl", []byte(text)))
		assert.ErrorContains(t, err, want)
	}
}

func FuzzComments(f *testing.F) {
	f.Add([]byte(commented))
	f.Fuzz(func(t *testing.T, data []byte) {
		comments := Comments("k.cl", data)
		for _, comment := range comments {
			require.True(t, strings.HasPrefix(comment.Excerpt[comment.At.Column-1:], comment.Text))
		}
		launches, _ := FromComments(comments)
		options := slices.Concat(launches...)
		if again, err := ParseText("text", strings.Join(Spell(options), "\n")); err == nil {
			assert.Equal(t, Spell(options), Spell(again))
		}
	})
}
