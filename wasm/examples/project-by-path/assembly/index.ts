// A project rule that maps the caller's git remote or working directory to a project.
import { Choice, Json, ProjectInput, setProjectRule } from "memweir";

export * from "memweir/project";

function choose(input: ProjectInput): Choice {
  const remotes = input.config.get("remotes");
  const remote = longestMatch(remotes, input.hints.get("git_remote").asString(), plainRemote);
  if (remote !== null) return Choice.named(remotes.get(remote).asString(), `git_remote matches ${remote}`);

  const paths = input.config.get("paths");
  const path = longestMatch(paths, input.hints.get("cwd").asString(), plainPath);
  if (path !== null) return Choice.named(paths.get(path).asString(), `cwd is in ${path}`);

  return Choice.none("neither git_remote nor cwd is in the config");
}

/** Returns the longest of the table's keys that is the hint, or a parent of it. */
function longestMatch(table: Json, hint: string, plain: (text: string) => string): string | null {
  if (hint == "") return null;
  const target = plain(hint);
  const keys = table.keys();
  let best: string | null = null;
  let bestLength = 0;
  for (let i = 0; i < keys.length; i++) {
    const prefix = plain(keys[i]);
    if (prefix.length > bestLength && target.startsWith(prefix)) {
      best = keys[i];
      bestLength = prefix.length;
    }
  }
  return best;
}

/** Ends in a slash, so that a prefix matches whole names only. */
function plainPath(path: string): string {
  const slashed = path.replaceAll("\\", "/");
  return slashed.endsWith("/") ? slashed : slashed + "/";
}

/** Reduces a remote's URL or scp form to host/path/, without user, port or ".git". */
function plainRemote(remote: string): string {
  const scheme = remote.indexOf("://");
  const rest = plainPath(scheme < 0 ? remote.replace(":", "/") : remote.substring(scheme + 3)).toLowerCase();
  const slash = rest.indexOf("/");
  const host = rest.substring(0, slash).split("@").pop().split(":")[0];
  const path = rest.substring(slash).replace("//", "/");
  return host + (path.endsWith(".git/") ? path.slice(0, -".git/".length) + "/" : path);
}

setProjectRule(choose);
