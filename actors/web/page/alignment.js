// Every split on one axis of event time, with the one that holds the watermark back marked.

import { html } from './dom.js';
import { axis, card, emptyNote, legend, marker, named, percent, pill } from './parts.js';
import { isEndOfTime, timeTicks, watermarkText } from './times.js';
import { MINUTE, SECOND, countText, pluralText, spanText } from './words.js';

/**
 * @import { Job, Split } from './types.js'
 * @typedef {Split & {behind: number}} Lane `behind` is from the leading watermark, and infinite without one.
 */

/** Subtasks report a second apart, so a smaller gap means nothing. */
const LEAST_GAP = 2 * SECOND;
const ROOMY_LANES = 12;
const MOST_LANES = 1000;
const BY_NAME = new Intl.Collator('en', { numeric: true });

/** @param {Job} job @returns {Lane[]} Those that are furthest behind come first, and the idle ones last. */
function lanesOf(job) {
  const inputs = job.vertices.filter((vertex) => vertex.input?.hasWatermarks);
  const splits = inputs
    .flatMap(({ name, input }) =>
      (input?.splits ?? []).map((split) => (inputs.length > 1 ? { ...split, name: `${name}: ${split.name}` } : split)),
    )
    .filter((split) => !isEndOfTime(split.watermark ?? 0));
  const leading = splits.reduce((most, split) => Math.max(most, split.watermark ?? most), -Infinity);
  return splits
    .map((split) => ({ ...split, behind: split.watermark === null ? Infinity : leading - split.watermark }))
    .sort((one, other) => Number(one.idle) - Number(other.idle) || other.behind - one.behind || 0);
}

/** The range of the axis, which takes in the clock if that is near. @param {Lane[]} lanes @param {number} now */
function rangeOf(lanes, now) {
  const times = lanes.flatMap((lane) => [lane.watermark, lane.highest]).filter((time) => time !== null);
  let [from, to] = times.length > 0 ? [Math.min(...times), Math.max(...times)] : [now, now];
  if (Math.abs(now - to) < Math.max(to - from, MINUTE)) [from, to] = [Math.min(from, now), Math.max(to, now)];
  const room = Math.max(to - from, 10 * SECOND);
  return { from: to - 1.12 * room, to: to + 0.04 * room };
}

/** @param {Lane} lane @param {boolean} isLaggard */
function laneState(lane, isLaggard) {
  const gap = Number.isFinite(lane.behind) ? `${spanText(lane.behind)} behind` : 'no watermark';
  return [
    isLaggard && pill('laggard', 'warn'),
    lane.idle && pill('idle', 'plain'),
    lane.paused && pill('paused', 'info'),
    !isLaggard && !lane.idle && lane.silentFor >= 5 * SECOND && pill('silent', 'plain'),
    html('span', '', lane.behind < LEAST_GAP ? 'in step' : gap),
  ];
}

/** @param {Lane} lane @param {boolean} isLaggard @param {(time: number) => number} placeOf @param {Job} job */
function laneRow(lane, isLaggard, placeOf, job) {
  const { watermark, highest } = lane;
  const title = [
    `watermark: ${watermarkText(watermark, job)}`,
    `highest time: ${watermarkText(highest, job)}`,
    pluralText(lane.records, 'record'),
    lane.silentFor >= SECOND ? `silent for ${spanText(lane.silentFor)}` : '',
  ];
  const bars = watermark !== null && [
    html('i', { class: 'open', style: `width:${percent(placeOf(highest ?? watermark))}` }),
    html('i', { class: 'passed', style: `width:${percent(placeOf(watermark))}` }),
  ];
  return html(
    'div',
    `lane ${isLaggard ? 'laggard' : ''} ${lane.idle ? 'idle' : ''}`,
    named(lane.name),
    html('div', { class: 'track', title: title.join('\n').trim() }, bars),
    html('div', 'state', laneState(lane, isLaggard)),
  );
}

/** @param {Job} job */
function whyNoLanes(job) {
  if (job.hasEnded) return 'The job has ended, and no split is open.';
  if (job.vertices.some((vertex) => vertex.input?.hasWatermarks)) return 'No split is open just now.';
  return job.vertices.some((vertex) => vertex.input) ? 'No input makes watermarks.' : 'Nothing is measured yet.';
}

/** @param {Job} job */
export function alignmentCard(job) {
  const title = 'Watermark alignment';
  const all = lanesOf(job);
  if (all.length === 0) return card('alignment', title, null, emptyNote(whyNoLanes(job)));
  const lanes = all.slice(0, MOST_LANES);
  const lowest = lanes[0].idle ? null : lanes[0];
  const othersHaveTime = all.some((lane) => !lane.idle && lane.watermark !== null && lane !== lowest);
  const laggard = lowest && othersHaveTime && lowest.behind >= LEAST_GAP ? lowest : null;
  // Splits that are in step would change places every second.
  const rank = (/** @type {Lane} */ lane) => (lane.behind < LEAST_GAP ? 0 : lane.behind) * (lane.idle ? -1 : 1);
  lanes.sort((one, other) => rank(other) - rank(one) || BY_NAME.compare(one.name, other.name));

  const { from, to } = rangeOf(lanes, job.now);
  const placeOf = (/** @type {number} */ time) => (time - from) / (to - from);
  const held = lowest?.watermark ?? null;
  const markers = [
    held !== null && marker(placeOf(held), `watermark ${watermarkText(held, job)}`, laggard ? 'warn' : ''),
    job.now >= from && job.now <= to && marker(placeOf(job.now), 'now', 'faint'),
  ];
  const count = lanes.length < all.length ? `the lowest ${countText(lanes.length)} of ` : '';
  return card(
    'alignment',
    title,
    [
      count + pluralText(all.length, 'split'),
      legend('passed', 'up to its watermark'),
      legend('open', 'up to its highest time'),
    ],
    html(
      'div',
      `lanes ${lanes.length > ROOMY_LANES ? 'dense' : ''}`,
      html(
        'div',
        'scroller',
        lanes.map((lane) => laneRow(lane, lane === laggard, placeOf, job)),
      ),
      html('div', 'overlay', markers, axis(timeTicks(from, to, innerWidth < 760 ? 3 : 7, job.zone))),
    ),
  );
}
