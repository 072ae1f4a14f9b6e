// Times what a reader waits for, by the page's own clock, in any browser.
const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
const figure = (name) => document.querySelector(`[data-figure="${name}"]`);

/** Milliseconds from now until something holds, and is laid out. */
async function until(root, holds) {
  const start = performance.now();
  await new Promise((done) => {
    const watch = new MutationObserver(() => holds() && done(watch.disconnect()));
    watch.observe(root, { attributes: true, childList: true, subtree: true });
    if (holds()) done(watch.disconnect());
  });
  root.getBoundingClientRect();
  return performance.now() - start;
}

async function live(root) {
  const waited = await until(root, () => ["live", "error"].includes(root.dataset.state));
  if (root.dataset.state === "error") throw new Error(root.textContent);
  return waited;
}

window.waits = {
  async show(name) {
    const bar = document.querySelector("[data-runtime]");
    await until(bar, () => bar.dataset.runtime === "ready");
    if (!location.hash.startsWith(`#${name}`)) location.hash = name;
    await frame();
    figure(name).querySelector(".panel").scrollIntoView({ block: "center" });
    await live(figure(name));
  },

  /**
   * To the first results, to the whole scene, and to the end of the frame that shows it. A browser
   * hands over input as a frame begins, so a scene that is drawn within 16.7 ms is in the next one.
   */
  async change(name, setting, value) {
    const root = figure(name);
    await Promise.allSettled(root.getAnimations({ subtree: true }).map((a) => a.finished));
    await frame();
    const inputs = [...root.querySelectorAll(`[name="${setting}"]`)];
    const input = inputs.find((one) => one.type === "radio" && one.value === value) ?? inputs[0];
    const stops = input.dataset.stops?.split(" ").map(Number);
    if (input.type === "radio" || input.type === "checkbox") input.checked = value !== false;
    else input.value = stops ? stops.indexOf(value) : value;
    const summary = root.querySelector('[data-region="summary"]');
    const before = summary.textContent;
    const start = performance.now();
    input.dispatchEvent(new Event("input", { bubbles: true }));
    await until(root, () => summary.textContent !== before || root.dataset.state !== "busy");
    const first = performance.now() - start;
    await live(root);
    const drawn = performance.now() - start;
    await frame();
    return [first, drawn, performance.now() - start];
  },

  /** The gaps between frames while a step's marks glide. */
  async glide(name, step) {
    figure(name).querySelectorAll(".steps a")[step].click();
    await live(figure(name));
    const times = [await new Promise(requestAnimationFrame)];
    while (times.at(-1) - times[0] < 250) times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((time, i) => time - times[i]);
  },

  async table(text) {
    const [root, files] = [figure("lab"), new DataTransfer()];
    const picker = root.querySelector("input[name=table]");
    files.items.add(new File([text], "table.csv"));
    picker.files = files.files;
    const start = performance.now();
    picker.dispatchEvent(new Event("change"));
    const status = root.querySelector("[data-table-status]");
    await until(root, () => status.textContent.startsWith("Read table.csv"));
    await live(root);
    return performance.now() - start;
  },

  /** To the first fold on show, and to the verdict if that is wanted. */
  async compare(toTheEnd = true) {
    const root = figure("lab").querySelector("[data-compare]");
    root.querySelector('[data-action="compare"]').click();
    const first = await until(root, () => root.querySelector("[data-comparison]").textContent);
    if (!toTheEnd) return [first];
    return [first, first + (await until(root, () => root.dataset.compare === "done"))];
  },
};
