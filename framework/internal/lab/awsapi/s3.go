package awsapi

import (
	"strconv"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/aws"
)

// A document's ID is its key, and it is part of its bucket.
var s3Routes = map[string]route{
	"GET /{$}":      {"ListBuckets", listBuckets},
	"GET /{bucket}": {"ListObjectsV2", listObjects},
	"DELETE /{bucket}": {"DeleteBucket", func(c call) ([]element, error) {
		return nil, c.remove(aws.Bucket, c.request.PathValue("bucket"))
	}},
}

func listBuckets(c call) ([]element, error) {
	matching := c.where(aws.Bucket, func(r *Resource) bool { return strings.HasPrefix(r.ID, c.form.Get("prefix")) })
	buckets, next := c.page(matching, c.form.Get("continuation-token"))
	names := each(buckets, func(r *Resource) element { return group("Bucket", field("Name", r.ID)) })
	return []element{group("Buckets", names...), field("ContinuationToken", next)}, nil
}

func listObjects(c call) ([]element, error) {
	bucket, err := c.one(aws.Bucket, c.request.PathValue("bucket"))
	if err != nil {
		return nil, err
	}
	matching := c.where(aws.OIDCDocument, func(r *Resource) bool {
		return r.PartOf == bucket.ID && strings.HasPrefix(r.ID, c.form.Get("prefix"))
	})
	objects, next := c.page(matching, c.form.Get("continuation-token"))
	answer := each(objects, func(r *Resource) element { return group("Contents", field("Key", r.ID)) })
	return append(answer, field("IsTruncated", strconv.FormatBool(next != "")), field("NextContinuationToken", next)),
		nil
}
