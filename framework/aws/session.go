package aws

import (
	"context"
	"fmt"
	"path"
	"time"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// Session marshals like the output of `aws sts get-session-token`, which the hypershift CLI takes as --sts-creds.
type Session struct {
	Credentials SessionCredentials `json:"Credentials"`
}

// SessionCredentials are temporary keys.
type SessionCredentials struct {
	AccessKeyID     string    `json:"AccessKeyId"`
	SecretAccessKey string    `json:"SecretAccessKey"`
	SessionToken    string    `json:"SessionToken"`
	Expiration      time.Time `json:"Expiration,omitzero"`
}

// NewSession returns temporary keys with as much life left as the client's source of credentials can give.
func (c *Client) NewSession(ctx context.Context) (Session, error) {
	if cache, ok := c.config.Credentials.(*awssdk.CredentialsCache); ok {
		cache.Invalidate()
	}
	keys, err := c.config.Credentials.Retrieve(ctx)
	if err != nil {
		return Session{}, fmt.Errorf("getting AWS credentials: %w", err)
	}
	// STS gives no session to keys that are temporary already, such as those of SSO or an assumed role.
	if keys.SessionToken != "" {
		if _, err := c.STS.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{}); err != nil {
			return Session{}, fmt.Errorf("checking AWS credentials: %w", err)
		}
		return Session{SessionCredentials{keys.AccessKeyID, keys.SecretAccessKey, keys.SessionToken, keys.Expires}}, nil
	}
	out, err := c.STS.GetSessionToken(ctx, &sts.GetSessionTokenInput{})
	if err != nil {
		return Session{}, fmt.Errorf("getting an STS session: %w", err)
	}
	got := out.Credentials
	return Session{
		SessionCredentials{
			text(got.AccessKeyId), text(got.SecretAccessKey), text(got.SessionToken), awssdk.ToTime(got.Expiration),
		},
	}, nil
}

// FindRole returns the ARN of a role that is given as one, or by its name in the account of the client's credentials.
// It refuses a role of any other account, from which everything that the role leaks would look gone.
func (c *Client) FindRole(ctx context.Context, given string) (arn.ARN, error) {
	identity, err := c.STS.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return arn.ARN{}, fmt.Errorf("checking AWS credentials: %w", err)
	}
	if !arn.IsARN(given) {
		caller, err := arn.Parse(text(identity.Arn))
		return arn.ARN{
			Partition: caller.Partition, Service: "iam", AccountID: caller.AccountID, Resource: "role/" + given,
		}, err
	}
	role, err := arn.Parse(given)
	if err == nil && text(identity.Account) != role.AccountID {
		return arn.ARN{},
			fmt.Errorf("the AWS credentials are of another account than role %s, so they could not see what it leaks",
				role.Resource)
	}
	return role, err
}

// CheckCanDestroy fails unless the role can be assumed, and may list a role's policies. The role that the 4.20 to 4.22
// CLIs make for themselves lacks one of those two permissions, and their destroy then retries for ever.
func (c *Client) CheckCanDestroy(ctx context.Context, roleARN string) error {
	assumed, name := c.assuming(roleARN), path.Base(roleARN)
	_, err := assumed.IAM.ListRolePolicies(ctx, &iam.ListRolePoliciesInput{RoleName: &name})
	if err == nil {
		_, err = assumed.IAM.ListAttachedRolePolicies(ctx, &iam.ListAttachedRolePoliciesInput{RoleName: &name})
	}
	if err != nil {
		return fmt.Errorf(
			"role %s must be yours to assume, and allow iam:ListRolePolicies and iam:ListAttachedRolePolicies, "+
				"which destroy needs: %s", name, Cause(err))
	}
	return nil
}

func (c *Client) assuming(roleARN string) *Client {
	return c.WithCredentials(stscreds.NewAssumeRoleProvider(c.STS, roleARN))
}
