// Package aws finds what a hosted cluster owns in an AWS account, and proves it gone afterwards.
package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	awsretry "github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

const (
	defaultPoll    = 10 * time.Second
	requestTimeout = time.Minute
	maxAttempts    = 6
)

// Options say which account to reach, and how.
type Options struct {
	Region string
	// Endpoint replaces AWS for every service. With it, nothing is read from the environment or the home folder.
	Endpoint string
	// CredentialsFile is a shared credentials file whose default profile is used instead of the SDK's chain.
	CredentialsFile string
	// Poll spaces repeated queries, and caps the pause after a throttled request.
	Poll time.Duration
}

// Client holds the SDK's clients for one account and region.
type Client struct {
	EC2     *ec2.Client
	ELB     *elb.Client
	ELBv2   *elbv2.Client
	IAM     *iam.Client
	Route53 *route53.Client
	S3      *s3.Client
	STS     *sts.Client

	config  awssdk.Config
	options Options
}

// New makes a client. It sends no request.
func New(ctx context.Context, options Options) (*Client, error) {
	if options.Region == "" {
		return nil, errors.New("no AWS region is configured")
	}
	options.Poll = cmp.Or(options.Poll, defaultPoll)
	load := usualConfig
	if options.Endpoint != "" {
		load = isolatedConfig
	}
	cfg, err := load(ctx, options)
	if err != nil {
		return nil,
			fmt.Errorf("loading AWS credentials from %s: %w", cmp.Or(options.CredentialsFile, "the SDK's chain"), err)
	}
	cfg.Retryer = func() awssdk.Retryer {
		return awsretry.NewStandard(func(o *awsretry.StandardOptions) {
			o.MaxAttempts, o.MaxBackoff, o.RateLimiter = maxAttempts, options.Poll, ratelimit.None
		})
	}
	return fromConfig(cfg, options), nil
}

// WithCredentials returns a client for the same endpoint that signs with other credentials.
func (c *Client) WithCredentials(provider awssdk.CredentialsProvider) *Client {
	cfg := c.config.Copy()
	cfg.Credentials = awssdk.NewCredentialsCache(provider)
	return fromConfig(cfg, c.options)
}

// Options returns what the client was made from.
func (c *Client) Options() Options { return c.options }

func fromConfig(cfg awssdk.Config, options Options) *Client {
	return &Client{
		EC2:     ec2.NewFromConfig(cfg),
		ELB:     elb.NewFromConfig(cfg),
		ELBv2:   elbv2.NewFromConfig(cfg),
		IAM:     iam.NewFromConfig(cfg),
		Route53: route53.NewFromConfig(cfg),
		S3:      s3.NewFromConfig(cfg, func(o *s3.Options) { o.UsePathStyle = options.Endpoint != "" }),
		STS:     sts.NewFromConfig(cfg),
		config:  cfg,
		options: options,
	}
}

func usualConfig(ctx context.Context, options Options) (awssdk.Config, error) {
	settings := []func(*config.LoadOptions) error{
		config.WithRegion(options.Region),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(requestTimeout)),
		// The hypershift CLI gets a copy of these keys, and the SDK's 15 minutes are too few for a destroy.
		// Every role allows an hour, also at the end of a chain.
		config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) {
			o.Duration = max(o.Duration, time.Hour)
		}),
	}
	if file := options.CredentialsFile; file != "" {
		// The SDK passes over a missing file in silence.
		if _, err := os.Stat(file); err != nil {
			return awssdk.Config{}, err
		}
		// Naming the profile makes the file win over keys in the environment.
		settings = append(settings, config.WithSharedConfigProfile(config.DefaultSharedConfigProfile),
			config.WithSharedCredentialsFiles([]string{file}), config.WithSharedConfigFiles([]string{file}))
	}
	return config.LoadDefaultConfig(ctx, settings...)
}

func isolatedConfig(ctx context.Context, options Options) (awssdk.Config, error) {
	keys := awssdk.Credentials{AccessKeyID: "placeholder-key-id", SecretAccessKey: "placeholder-secret"}
	if file := options.CredentialsFile; file != "" {
		if _, err := os.Stat(file); err != nil {
			return awssdk.Config{}, err
		}
		profile, err := config.LoadSharedConfigProfile(ctx, config.DefaultSharedConfigProfile, func(
			o *config.LoadSharedConfigOptions,
		) {
			o.CredentialsFiles, o.ConfigFiles = []string{file}, []string{}
		})
		if err != nil {
			return awssdk.Config{}, err
		}
		keys = profile.Credentials
	}
	return awssdk.Config{
		Region:       options.Region,
		BaseEndpoint: &options.Endpoint,
		Credentials:  credentials.StaticCredentialsProvider{Value: keys},
		HTTPClient: awshttp.NewBuildableClient().WithTimeout(requestTimeout).
			WithTransportOptions(func(t *http.Transport) { t.Proxy = nil }),
	}, nil
}
