package launch

type (
	Named    struct{}
	Mismatch struct{}
)
