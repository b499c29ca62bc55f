import assert from "node:assert/strict";
import { chat, pageTest, press, see } from "./harness.js";
import { Server, TOP } from "./server.js";

const TOKEN = "a-token-for-this-test";

pageTest(
  "`cargo lesson 25` obeys API_TOKEN without --live, and has a sign-in page",
  async (page) => {
    const server = new Server();
    server.program = ["cargo", "lesson", "25"];
    server.folder = TOP;
    server.settings = { API_TOKEN: TOKEN };
    try {
      await server.start();
      assert.equal((await page.request.get(`${server.url}/sessions`)).status(), 401);
      await page.goto(server.url);
      await page.fill("#token", "wrong");
      await press(page, "Sign in");
      await see(page, "[role=alert]", "That token is wrong");
      await page.fill("#token", TOKEN);
      await press(page, "Sign in");
      await chat(page, "Echo inside");
      await see(page, ".assistant", "inside");
    } finally {
      await server.remove();
    }
  },
);

pageTest(
  "two servers keep their own cookies, and a changed token asks again",
  async (page, server) => {
    const other = new Server();
    other.settings = { API_TOKEN: `${TOKEN}-2` };
    try {
      await other.start();
      await page.goto(`${server.url}/?token=${TOKEN}`);
      await page.goto(`${other.url}/?token=${TOKEN}-2`);
      await see(page, "#suggestions button");
      await page.goto(server.url);
      await chat(page, "Echo still in");
    } finally {
      await other.remove();
    }

    await server.kill();
    server.settings.API_TOKEN = `${TOKEN}-3`;
    await server.start();
    await press(page, "Sign in");
    await page.fill("#token", `${TOKEN}-3`);
    await press(page, "Sign in");
    await see(page, ".assistant", "still in");
  },
  { settings: { API_TOKEN: TOKEN } },
);
