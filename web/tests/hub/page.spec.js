// The page on a hub.

import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import Provider from "oidc-provider";
import { hook } from "../binary.js";
import { call, end, expect, reply, result, user } from "../harness.js";
import { listed, sidebar, test } from "./hub.js";

const approve = (page) => page.getByRole("button", { name: "Approve", exact: true });
const costly = (id) => {
  const usage = { input_tokens: 1_000_000, output_tokens: 0 };
  return reply("", { message: { id, model: "claude-sonnet-4-5", content: "Done.", usage } });
};

test("one repository is one workspace, and filters, search, usage and marks are by person", async ({
  hub,
  page,
}) => {
  const node = await hub.startNode();
  const [ann, bob] = [await hub.member("ann"), await hub.member("bob")];
  await page.goto(`${node.url}/#token=${ann.token}`);
  await expect(page.getByText(`tooltrail hub join ${node.url}`)).toBeVisible();
  const notes = join(bob.home, "notes");
  mkdirSync(notes);
  ann.write(user("Mend the cart") + costly("m1") + end(), "anns");
  bob.write(
    user("Round the taxes") +
      call("r", "Bash", { command: "ls" }) +
      result("r", "roundToCents 购物车") +
      costly("m2") +
      end(),
    "bobs",
  );
  bob.write(user("Write notes") + end(), "note", notes);
  await ann.join(node.url);
  await bob.join(node.url, "--share", notes);

  const repository = page.getByLabel("Repository");
  await expect(repository.getByRole("option")).toHaveText([
    "All repositories",
    "bob:notes",
    "git.example/acme/shop",
  ]);
  await expect(page.locator(".digest-item", { hasText: "Round the taxes" })).toContainText("bob");
  await repository.selectOption("git.example/acme/shop");
  await expect(sidebar(page).locator(".item")).toHaveCount(1);

  await page.goto(`${node.url}/#view=usage&by=person`);
  await expect(page.getByRole("row")).toContainText([/ann.*\$\d/, /bob.*\$\d/]);
  await sidebar(page).getByLabel("Person").selectOption("bob");
  await expect(page.getByRole("row", { name: /ann/ })).toHaveCount(0);
  await expect(sidebar(page)).not.toContainText("Mend the cart");

  await page.getByRole("button", { name: "Search" }).first().click();
  for (const words of ["购物", "NDTOCE"]) {
    await page.getByRole("combobox", { name: "Search" }).fill(words);
    await expect(page.getByRole("dialog").locator("mark")).toHaveText(new RegExp(words, "i"));
  }
  await page.getByRole("dialog").getByRole("option").click();
  await page.locator("header").getByLabel("Session actions").click();
  await expect(page.getByRole("button", { name: "Delete from the hub…" })).toHaveCount(0);
  await page.getByRole("button", { name: "Star", exact: true }).click();
  await expect(page.locator("header .star")).toBeVisible();

  await page.goto(`${node.url}/#token=${bob.token}&session=bobs`);
  await expect(repository).toHaveValue("");
  await expect(page.locator("header .star")).toHaveCount(0);
  await page.locator("header").getByLabel("Session actions").click();
  page.once("dialog", (dialog) => dialog.accept());
  await page.getByRole("button", { name: "Delete from the hub…" }).click();
  await expect.poll(() => listed(node, bob.token)).toEqual(["anns", "note"]);
});

test("the owner answers from a phone, on another node, and others only look", async ({ app, hub, page }) => {
  app.expected = /401/;
  const [first, second] = [await hub.startNode(), await hub.startNode()];
  const [ann, bob] = [await hub.member("ann"), await hub.member("bob")];
  ann.write(user("Build it") + call("a", "Bash", { command: "make" }));
  await ann.join(first.url, "--answers");
  await ann.serve();
  await expect.poll(() => hub.sql("select count(*) from machines")).toBe("1");
  const { decision } = hook(ann, "make");
  await page.goto(`${second.url}/#token=${bob.token}&session=s`);
  await expect(app.card("a")).toContainText("Waiting for ann");
  await expect(approve(page)).toHaveCount(0);
  await expect(sidebar(page)).not.toContainText("Needs you");
  await hub.admin("revoke", "bob");
  await expect(page.getByRole("heading", { name: "Sign in to this hub" })).toBeVisible();
  await expect(page.getByText("Build it")).toHaveCount(0);

  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto(`${second.url}/#token=${ann.token}&session=s`);
  await page.reload();
  await approve(page).click();
  expect(await decision).toEqual({ behavior: "allow" });
  ann.append(result("a", "built") + reply("It builds.") + end());
  await expect(page.getByText("It builds.")).toBeVisible();
  expect(await hub.admin("log")).toMatch(/ann {2}s .*make.*\(done\)/);
});

/** A real provider, at which a person's login is their address. Only `unverified@…` is not verified. */
async function startProvider() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const trust = (hubUrl) => {
    const provider = new Provider(issuer, {
      claims: { email: ["email", "email_verified"] },
      clients: [{ client_id: "hub", client_secret: "a secret", redirect_uris: [`${hubUrl}/auth/callback`] }],
      findAccount: (_, id) => ({
        accountId: id,
        claims: () => ({ sub: id, email: id, email_verified: !id.startsWith("unverified") }),
      }),
    });
    server.on("request", provider.callback());
  };
  return { issuer, trust, server };
}

test("people sign in through a provider if they are invited or of the domain", async ({
  app,
  hub,
  page,
  context,
}) => {
  app.expected = /40[0134]|fonts\.googleapis|ERR_FAILED/;
  await page.route(/fonts\.googleapis/, (route) => route.abort());
  const provider = await startProvider();
  const args = ["--oidc-issuer", provider.issuer, "--oidc-client-id", "hub", "--oidc-domain", "acme.example"];
  const node = await hub.startNode(args, "0", { TOOLTRAIL_HUB_OIDC_SECRET: "a secret" });
  provider.trust(node.url);
  const ann = await hub.member("ann", "--email", "ann@guest.example");
  ann.write(user("Mend the cart") + end());
  await ann.join(node.url);

  async function signIn(address) {
    await context.clearCookies();
    await page.goto(`${node.url}/#session=s`);
    await page.getByRole("link", { name: "Sign in with" }).click();
    await page.locator("[name=login]").fill(address);
    await page.locator("[name=password]").fill("any");
    await page.getByRole("button", { name: "Sign-in" }).click();
    await page.getByRole("button", { name: "Continue" }).click();
  }
  for (const stranger of ["eve@other.example", "unverified@acme.example"]) {
    await signIn(stranger);
    await expect(page.getByText("is not a member of this hub")).toBeVisible();
  }
  for (const [address, name] of [
    ["ann@guest.example", "ann"],
    ["cy@acme.example", "cy"],
  ]) {
    await signIn(address);
    await expect(page.locator(".bubble")).toHaveText("Mend the cart");
    await page.locator("header").getByLabel("Appearance").click();
    await expect(page.locator(".account b")).toHaveText(name);
    await page.getByRole("button", { name: "Make a token for a machine" }).click();
    expect(await listed(node, await page.getByText(/^tthub_/).textContent())).toEqual(["s"]);
    await page.getByRole("button", { name: "Sign out" }).click();
    await expect(page.getByRole("heading", { name: "Sign in to this hub" })).toBeVisible();
  }
  expect(await hub.admin("tokens")).not.toContain("sign-in");
  expect((await fetch(`${node.url}/auth/callback?code=a&state=b`)).status).toBe(400);
  provider.server.close();
});
