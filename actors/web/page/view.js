// What the user has chosen or set going. Everything else on the page comes from the server.

/** @import { Tone } from './parts.js' */

export const view = {
  /** The operators whose subtasks are shown, as `JOB/INDEX`. @type {Set<string>} */
  unfolded: new Set(),
  /** The latest cancellation or savepoint. @type {{job: string, tone: Tone, text: string, detail?: string} | null} */
  outcome: null,
  isActing: false,
};

/** Asks for the page to be drawn again. */
export function viewChanged() {
  dispatchEvent(new Event('viewchange'));
}
