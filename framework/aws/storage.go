package aws

import (
	"cmp"
	"context"
	"strings"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// RegistryBucketPrefix starts the name of the bucket that a cluster's image registry makes.
func RegistryBucketPrefix(infraID string) string { return infraID + "-image-registry-" }

func (s *search) oidcDocuments(ctx context.Context) error {
	if s.cluster.OIDCBucket == "" {
		return nil
	}
	keys, err := s.objectKeys(ctx, s.cluster.OIDCBucket, s.cluster.OIDCRegion, s.cluster.InfraID+"/")
	for _, key := range keys {
		s.found.Add(Resource{Kind: OIDCDocument, ID: key, Parent: s.cluster.OIDCBucket, Region: s.cluster.OIDCRegion})
	}
	return err
}

func (s *search) registryBuckets(ctx context.Context) error {
	prefix := RegistryBucketPrefix(s.cluster.InfraID)
	pages := s3.NewListBucketsPaginator(s.S3, &s3.ListBucketsInput{Prefix: &prefix, MaxBuckets: awssdk.Int32(1000)})
	return eachPage(ctx, pages, func(page *s3.ListBucketsOutput) {
		for _, bucket := range page.Buckets {
			if strings.HasPrefix(text(bucket.Name), prefix) {
				s.found.Add(Resource{Kind: Bucket, ID: text(bucket.Name), Region: text(bucket.BucketRegion)})
			}
		}
	})
}

func (c *Client) objectKeys(ctx context.Context, bucket, region, prefix string) ([]string, error) {
	var keys []string
	pages := s3.NewListObjectsV2Paginator(c.s3In(region), &s3.ListObjectsV2Input{Bucket: &bucket, Prefix: &prefix})
	err := eachPage(ctx, pages, func(page *s3.ListObjectsV2Output) {
		for _, object := range page.Contents {
			if strings.HasPrefix(text(object.Key), prefix) {
				keys = append(keys, text(object.Key))
			}
		}
	})
	return keys, err
}

// s3In returns a client for a bucket's own region, the only one that answers for it.
func (c *Client) s3In(region string) *s3.Client {
	return s3.New(c.S3.Options(), func(o *s3.Options) { o.Region = cmp.Or(region, o.Region) })
}
