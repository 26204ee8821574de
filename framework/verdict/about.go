package verdict

// About says where a bug is tracked, mended and tested, as its record did at the time of the run.
type About struct {
	Trackers []string `json:"trackers,omitempty"`
	// Repository has the component at fault. It is like github.com/openshift/hive.
	Repository string `json:"repository,omitempty"`
	Fix        Mend   `json:"fix,omitzero"`
	Backports  []Mend `json:"backports,omitempty"`
	// Spec is the import path of the spec's package.
	Spec string `json:"spec,omitempty"`
}

// Mend is a commit that mends a bug. A backport has a Branch, and may have a Tracker key of its own.
type Mend struct {
	Commit  string `json:"commit"`
	Pull    int    `json:"pull,omitempty"`
	Branch  string `json:"branch,omitempty"`
	Tracker string `json:"tracker,omitempty"`
}
