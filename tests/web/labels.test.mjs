import assert from "node:assert/strict";
import { test } from "node:test";
import { phone } from "./harness.mjs";
import { host, space, visit } from "./stage.mjs";

const labels = [
  { text: "{red} : {blue}", anchor: "top", size: 2 },
  { text: "{{{winner}}} wins", anchor: "bottom-right" },
  { name: "sign", text: "████", position: [0, 2], anchor: "left", color: "#ff0000" },
];

const region = (visitor) => visitor.page.getByRole("region", { name: "Labels" });

async function shows(visitor, texts) {
  const read = (wanted) =>
    [...document.querySelectorAll(".labels p")].map((line) => line.textContent).join("|") === wanted;
  await visitor.until(read, texts.join("|"));
}

test("labels show the room's values, and the other values are listed, all as text [core]", async (t) => {
  const server = await host(t, { ...space, labels });
  const ada = await visit(t, server.url);
  await server.tautline("values", JSON.stringify({ red: 0.1 + 0.2, over: false }));
  await shows(ada, ["over: false", "red: 0.3", "████"]);
  await server.tautline("values", JSON.stringify({ blue: 0, over: null, winner: "<i>{red}</i>" }));
  await shows(ada, ["0.3 : 0", "{<i>{red}</i>} wins", "████"]);
  assert.equal(await region(ada).locator("i").count(), 0);
  assert.match(await region(ada).ariaSnapshot(), /0\.3 : 0.*wins.*████/s);

  const redness = async (point) => {
    const at = await ada.at(point);
    return ada.page.evaluate(({ x, y }) => {
      const { canvas } = window.tautline.stage;
      const { left, top } = canvas.getBoundingClientRect();
      const [red, green] = canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data;
      return red - green;
    }, at);
  };
  assert.ok((await redness([0.3, 2])) > 200);
  assert.ok((await redness([-0.3, 2])) < 50);
  await server.tautline("remove", "sign");
  await shows(ada, ["0.3 : 0", "{<i>{red}</i>} wins"]);
});

test("on a phone, a late joiner's labels keep to the view and clear of each other and the hint", async (t) => {
  const server = await host(t, { ...space, labels });
  await server.tautline("values", JSON.stringify({ red: 10, blue: 12, winner: "W".repeat(60), turn: "Ada" }));
  const ada = await visit(t, server.url, phone);
  await region(ada).getByText("10 : 12").waitFor();
  await ada.at([0, 0]);
  const boxOf = (locator) => locator.boundingBox();
  const [score, turn, winner] = await Promise.all(
    ["10 : 12", "turn: Ada", "wins"].map((text) => boxOf(region(ada).getByText(text))),
  );
  assert.ok(score.x + score.width <= turn.x);
  assert.ok(score.y + score.height <= (await boxOf(ada.page.locator(".hint"))).y);
  assert.ok(winner.x >= 0 && winner.x + winner.width <= phone.viewport.width);
});
