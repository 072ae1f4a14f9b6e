// Play, Pause and Step: one slider counts up, and each scene is seen before the next is asked for.
import { onAction, one } from "./dom";
import type { Figure } from "./figure";
import { differing } from "./state";

/** The first few beats are slow enough to follow. Later ones show where it all leads. */
const [FIRST_BEAT_MS, LAST_BEAT_MS, QUICKENING] = [1000, 90, 0.86];

export function addPlay(figure: Figure): void {
  const { root, state } = figure;
  const name = root.dataset.play ?? "";
  if (!name) return;
  const slider = one<HTMLInputElement>(root, `input[name="${name}"]`);
  const button = one(root, '[data-action="play"]');
  /** Stands for the run under way, if there is one. */
  let playing: object | undefined;

  const isAtEnd = () =>
    Number(state.settings[name]) >= (state.shown.scene.extras.end ?? Number(slider.max));
  const first = Number(slider.min);
  const step = (restart = false) =>
    figure.set({ [name]: restart || isAtEnd() ? first : Number(state.settings[name]) + 1 });

  function pause(): void {
    playing = undefined;
    button.textContent = "Play";
  }

  async function play(): Promise<void> {
    const run = {};
    playing = run;
    button.textContent = "Pause";
    // A figure starts part of the way along, but the reader wants to see it all.
    const isFresh = !differing({ [name]: state.defaults[name] }, state.settings).length;
    for (let beat = FIRST_BEAT_MS; playing === run; beat *= QUICKENING) {
      step(beat === FIRST_BEAT_MS && isFresh && Number(state.settings[name]) > first);
      const { settings } = state;
      await figure.current().catch(pause);
      await new Promise((resolve) => setTimeout(resolve, Math.max(beat, LAST_BEAT_MS)));
      const interrupted = differing(settings, state.settings).length || !figure.visible;
      if (playing === run && (interrupted || isAtEnd())) pause();
    }
  }

  onAction(root, "play", () => (playing ? pause() : play()));
  onAction(root, "step", () => {
    pause();
    step();
  });
}
