package secrets

import (
	"path"
	"slices"
	"strings"
)

// secretFiles are patterns of path.Match for a file's name.
var secretFiles = strings.Fields(`.env .env[._\-]* *.env .envrc .dev.vars* environ .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd
	.git-credentials .vault-token .s3cfg .boto credentials.* .credentials* *[_\-]credentials.json service[_\-]account*.json secret.* secrets.* .secret* *.secret
	*.secrets kubeconfig* id_rsa* id_dsa* id_ecdsa* id_ed25519* *.pem *.key *.p8 *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.token *.tfvars *.tfvars.json *.tfstate*`)

// secretPlaces are parts of a path.
var secretPlaces = []string{"/.ssh/", "/.aws/", "/.gnupg/", "/.kube/", "/.docker/config.json", "/.secrets/", "/run/secrets/", "/etc/shadow"}

// sourceFiles are the extensions of code, which is about secrets where its name says so, and holds none.
var sourceFiles = strings.Fields(".go .rs .js .jsx .ts .tsx .java .kt .c .h .cc .cpp .cs .rb .md")

// IsSecretFile reports whether a path is that of a file which by custom holds secrets, such as .env or a private key.
func IsSecretFile(file string) bool {
	file = strings.ToLower(strings.ReplaceAll(file, `\`, "/"))
	name := path.Base(file)
	if slices.ContainsFunc(secretPlaces, func(place string) bool { return strings.Contains("/"+file+"/", place) }) {
		return true
	}
	if file == "process.env" || file == "import.meta.env" || slices.Contains(sourceFiles, path.Ext(name)) && !strings.HasPrefix(name, ".env") {
		return false
	}
	return strings.HasSuffix(file, "/credentials") || slices.ContainsFunc(secretFiles, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // the patterns are well formed
		return matched
	})
}
