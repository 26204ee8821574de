package main

import (
	"os"
	"path/filepath"
	"testing"
)

func presubmit() []byte { return got(os.ReadFile(filepath.Join(root, "ci/presubmit.yaml"))) }

func TestThePresubmitTakesTheImageThatIsPromoted(t *testing.T) {
	var published []imageTag
	for _, content := range committed() {
		c := decode[configuration](content)
		for _, target := range c.Promotion.To {
			published = append(published, imageTag{target.Namespace, c.Images.Items[0].To, target.Tag})
		}
	}
	taken := decode[configuration](presubmit()).BaseImages[project]
	require(t, len(published) == 1 && published[0] == taken, "it takes %v, and the jobs publish %v", taken, published)
}

func TestThePresubmitGivesItsStepWhatItNeeds(t *testing.T) {
	in, c := got(readInputs(root)), decode[configuration](presubmit())
	require(t, len(c.Tests) == 1 && unmet(in, c) == nil, "%q", unmet(in, c))
	c.Images.Items, c.Tests[0].Capabilities, c.Tests[0].Steps.Env = nil, nil, nil
	require(t, len(unmet(in, c)) == 3, "the image, the capability and the build are not all missed: %q", unmet(in, c))
}
