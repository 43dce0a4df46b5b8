// A machine that ssh can reach: a real sshd on loopback, with keys and a home of its own.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Wire } from "./wire.js";

export function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

export function writeScript(path, body) {
  chmodSync(write(path, `#!/bin/sh\n${body}\n`), 0o755);
  return path;
}

export function makeKey(path, passphrase = "") {
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", passphrase, "-f", path]);
  return readFileSync(`${path}.pub`, "utf8");
}

export class SshMachine {
  /** `program` is the tooltrail that its PATH leads to. */
  async start(name, home, program) {
    this.name = name;
    this.home = home;
    this.folder = mkdtempSync(join(tmpdir(), "sshd-"));
    const own = (file) => join(this.folder, file);
    mkdirSync(home, { recursive: true });
    write(own("known_hosts"), `${name} ${makeKey(own("host"))}`);
    this.authorizedKeys = write(own("authorized_keys"), makeKey(own("id")));
    this.program = writeScript(own("bin/tooltrail"), `exec '${program}' "$@"`);
    const settings = [
      `HostKey ${own("host")}`,
      `AuthorizedKeysFile ${this.authorizedKeys}`,
      "AuthenticationMethods publickey",
      "StrictModes no",
      "UsePAM no",
      "PermitUserRC no",
      "LogLevel ERROR",
      `SetEnv HOME=${home} PATH=${own("bin")}:/usr/bin:/bin`,
    ];
    write(own("sshd_config"), `${settings.join("\n")}\n`);
    if (process.getuid() === 0) mkdirSync("/run/sshd", { recursive: true });
    // sshd cannot choose a free port, so one is started for each connection, as inetd would.
    this.server = createServer({ pauseOnConnect: true, noDelay: true }, (socket) => {
      spawn("/usr/sbin/sshd", ["-i", "-f", own("sshd_config")], { stdio: [socket, socket, "ignore"] });
      socket.destroy();
    });
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.wire = await new Wire().start(this.server.address().port);
    return this;
  }

  /**
   * Lets the user whose home is `nearHome` reach it as `host`. `options` replace the usual ones.
   * ssh finds its settings without `HOME`, so a script in that home's `bin` names them.
   */
  introduceTo(nearHome, host = this.name, options = {}) {
    const all = {
      HostName: "127.0.0.1",
      Port: this.wire.port,
      HostKeyAlias: this.name,
      UserKnownHostsFile: join(this.folder, "known_hosts"),
      GlobalKnownHostsFile: "/dev/null",
      IdentityFile: join(this.folder, "id"),
      IdentitiesOnly: "yes",
      IdentityAgent: "none",
      KexAlgorithms: "curve25519-sha256",
      ...options,
    };
    const config = join(nearHome, "ssh_config");
    const lines = Object.entries(all).map(([key, value]) => `  ${key} ${value}\n`);
    appendFileSync(config, `Host ${host}\n${lines.join("")}`);
    writeScript(join(nearHome, "bin/ssh"), `exec /usr/bin/ssh -F '${config}' "$@"`);
  }

  stop() {
    this.wire.stop();
    this.server.close();
    rmSync(this.folder, { recursive: true });
  }
}
