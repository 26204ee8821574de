package awsapi

import (
	"crypto/rand"
	"strings"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/aws"
)

const iamARN = "arn:aws:iam::" + AccountID + ":"

// RoleARN returns the ARN of one of the account's roles.
func RoleARN(name string) string { return iamARN + "role/" + name }

var iamActions = map[string]handler{
	"CreateRole": func(c call) ([]element, error) {
		_, err := c.create(Resource{Kind: aws.Role, ID: c.form.Get("RoleName")})
		return []element{group("Role", field("Arn", RoleARN(c.form.Get("RoleName"))))}, err
	},
	"CreateInstanceProfile": func(c call) ([]element, error) {
		_, err := c.create(Resource{Kind: aws.InstanceProfile, ID: c.form.Get("InstanceProfileName")})
		return nil, err
	},
	"CreateOpenIDConnectProvider": func(c call) ([]element, error) {
		_, err := c.create(Resource{
			Kind: aws.OIDCProvider,
			ID:   iamARN + "oidc-provider/" + strings.TrimPrefix(c.form.Get("Url"), "https://"),
		})
		return nil, err
	},
	"ListOpenIDConnectProviders": func(c call) ([]element, error) {
		all, err := c.visible(aws.OIDCProvider)
		members := each(all, func(r *Resource) element { return group("member", field("Arn", r.ID)) })
		return []element{group("OpenIDConnectProviderList", members...)}, err
	},
	"ListRolePolicies":            noPolicies,
	"ListAttachedRolePolicies":    noPolicies,
	"GetRole":                     existsBy(aws.Role, "RoleName"),
	"GetInstanceProfile":          existsBy(aws.InstanceProfile, "InstanceProfileName"),
	"GetOpenIDConnectProvider":    existsBy(aws.OIDCProvider, "OpenIDConnectProviderArn"),
	"DeleteRole":                  removeBy(aws.Role, "RoleName"),
	"DeleteInstanceProfile":       removeBy(aws.InstanceProfile, "InstanceProfileName"),
	"DeleteOpenIDConnectProvider": removeBy(aws.OIDCProvider, "OpenIDConnectProviderArn"),
}

var stsActions = map[string]handler{
	"GetCallerIdentity": func(call) ([]element, error) {
		return []element{field("Account", AccountID), field("Arn", iamARN+"user/lab")}, nil
	},
	"GetSessionToken": newSession,
	"AssumeRole":      newSession,
}

func noPolicies(call) ([]element, error) { return nil, nil }

func existsBy(kind aws.Kind, idParameter string) handler {
	return func(c call) ([]element, error) {
		_, err := c.one(kind, c.form.Get(idParameter))
		return nil, err
	}
}

// SessionSecretPrefix starts every secret that the account hands out, so that a test can look for strays.
const SessionSecretPrefix = "lab-session-"

func newSession(call) ([]element, error) {
	return []element{group("Credentials", field("AccessKeyId", "LAB"+rand.Text()), field("SecretAccessKey",
		SessionSecretPrefix+rand.Text()), field("SessionToken", SessionSecretPrefix+rand.Text()),
		field("Expiration", time.Now().Add(time.Hour).UTC().Format(time.RFC3339)))}, nil
}
