//! Files that hold credentials. They are never imported, since whatever is imported can be sent to a model.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

const FOLDERS: [&str; 4] = [".ssh", ".gnupg", ".aws", ".kube"];
const NAMES: [&str; 17] = [
    ".credentials.json",
    ".credentials.yaml",
    ".dockercfg",
    ".envrc",
    ".git-credentials",
    ".htpasswd",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    "_netrc",
    "credentials",
    "credentials.json",
    "secrets.json",
    "secrets.toml",
    "secrets.yaml",
    "secrets.yml",
];
const EXTENSIONS: [&str; 10] = ["env", "jks", "kdbx", "key", "keystore", "p12", "pem", "pfx", "ppk", "tfstate"];
const SSH_KEYS: [&str; 4] = ["id_dsa", "id_ecdsa", "id_ed25519", "id_rsa"];
/// Endings of an environment file that is meant to be shared.
const TEMPLATES: [&str; 4] = ["dist", "example", "sample", "template"];

/// Whether a folder of this name holds little but credentials.
pub(super) fn is_secret_folder(name: &str) -> bool {
    FOLDERS.contains(&name)
}

/// Whether a file of this name holds credentials.
pub(super) fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_environment = name.strip_prefix(".env").is_some_and(|rest| rest.starts_with(['.', '-', '_']));
    NAMES.contains(&name.as_str())
        || EXTENSIONS.contains(&extension)
        || (is_environment && !TEMPLATES.iter().any(|ending| name.ends_with(ending)))
        || (extension.is_empty() && SSH_KEYS.iter().any(|key| name.starts_with(key)))
}

/// Whether a path lies in a folder of credentials.
pub(super) fn is_in_secret_folder(path: &Path) -> bool {
    path.iter().any(|name| name.to_str().is_some_and(is_secret_folder))
}

/// Whether a text is a private key or holds a whole one. A manual that shows only the frame of one does not.
pub(super) fn holds_private_key(text: &str) -> bool {
    static KEY: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let (head, gap) = ("-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----", r#"(?:[ \t\r\n"',+]|\\[rn])"#);
        let field = r"[A-Za-z-]+: [ -~]*";
        Regex::new(&format!(r"\A\s*{head}|{head}(?:{gap}|{field})*[A-Za-z0-9+/]{{60}}")).ok()
    });
    text.contains("PRIVATE KEY") && KEY.as_ref().is_none_or(|key| key.is_match(text))
}
