// Throughput and lag over the last minutes.

import { html, svg } from './dom.js';
import { axis, card, emptyNote, legend, percent } from './parts.js';
import { roundNumber, roundSpan, timeText, timeTicks } from './times.js';
import { SECOND, compactText, rateText, spanText } from './words.js';

/**
 * @import { Job } from './types.js'
 * @typedef {{key: 'read' | 'written' | 'late' | 'lag', label: string}} Curve
 * @typedef {{round: (step: number) => number, tickText: (value: number) => string, text: (value: number) => string}} Unit
 */

const SHORTEST_HISTORY = 30 * SECOND;
const MOST_READOUTS = 60;

/** Grid lines from at or below `least` to at or above `most`. @param {number} least @param {number} most @param {Unit} unit */
function levelsOf(least, most, unit) {
  const step = unit.round((most - least) / 4);
  const first = Math.floor(least / step);
  return Array.from({ length: Math.max(Math.ceil(most / step) - first, 1) + 1 }, (_, count) => (first + count) * step);
}

/** The stretches in which there is a value, as points in a unit square. @param {([number, number] | null)[]} points */
function curvePaths(points) {
  let line = '';
  let area = '';
  points.forEach((point, at) => {
    if (!point) return;
    const [x, y] = point.map((share) => share.toFixed(4));
    line += `${points[at - 1] ? 'L' : 'M'}${x} ${y}`;
    area += `${points[at - 1] ? '' : `M${x} 1`}L${x} ${y}${points[at + 1] ? '' : 'V1Z'}`;
  });
  return [svg('path', { class: 'area', d: area }), svg('path', { class: 'line', d: line })];
}

/** What shows under the pointer. @param {Job} job @param {Curve[]} curves @param {Unit} unit @param {(time: number) => number} xOf */
function readouts(job, curves, unit, xOf) {
  const stride = Math.ceil(job.history.length / MOST_READOUTS);
  const moments = job.history.filter((_, at) => (job.history.length - 1 - at) % stride === 0);
  const width = xOf(job.history[0].time + stride * SECOND) - xOf(job.history[0].time);
  return moments.map((moment) => {
    const lines = curves.map(
      ({ key, label }) => moment[key] !== null && legend(key, `${label} ${unit.text(moment[key])}`),
    );
    const x = xOf(moment.time);
    return html(
      'div',
      { class: `readout ${x > 0.5 ? 'flipped' : ''}`, style: `left:${percent(x)};width:${percent(width)}` },
      html('div', 'tip', html('b', '', timeText(moment.time, job)), lines),
    );
  });
}

/** @param {Job} job @param {Curve[]} curves @param {Unit} unit @param {string} ifEmpty */
function historyChart(job, curves, unit, ifEmpty) {
  const values = curves
    .flatMap(({ key }) => job.history.map((moment) => moment[key]))
    .filter((value) => value !== null);
  if (values.length === 0) return emptyNote(ifEmpty);
  const levels = levelsOf(Math.min(0, ...values), Math.max(1, ...values), unit);
  const to = job.history[job.history.length - 1].time;
  const from = Math.min(job.history[0].time, to - SHORTEST_HISTORY);
  const xOf = (/** @type {number} */ time) => (time - from) / (to - from);
  const yOf = (/** @type {number} */ value) => 1 - (value - levels[0]) / (levels[levels.length - 1] - levels[0]);
  const drawn = curves
    .toReversed()
    .map(({ key }) =>
      svg(
        'g',
        key,
        curvePaths(job.history.map((moment) => (moment[key] === null ? null : [xOf(moment.time), yOf(moment[key])]))),
      ),
    );
  return html(
    'div',
    'plot',
    levels.map((level) =>
      html(
        'div',
        { class: 'level', style: `top:${percent(yOf(level))}` },
        html('span', '', level === 0 ? '0' : unit.tickText(level)),
      ),
    ),
    svg('svg', { viewBox: '0 0 1 1', preserveAspectRatio: 'none' }, drawn),
    axis(timeTicks(from, to, 4, job.zone)),
    readouts(job, curves, unit, xOf),
  );
}

/** @param {Job} job */
export function throughputCard(job) {
  /** @type {Curve[]} */
  const curves = [
    { key: 'read', label: 'read' },
    { key: 'written', label: 'written' },
  ];
  if (job.history.some((moment) => moment.late > 0)) curves.push({ key: 'late', label: 'late' });
  const unit = { round: roundNumber, tickText: compactText, text: rateText };
  const chart = historyChart(job, curves, unit, job.hasEnded ? 'The job ran too briefly.' : 'Nothing is measured yet.');
  return card(
    'throughput',
    'Records a second',
    curves.map(({ key, label }) => legend(key, label)),
    chart,
  );
}

/** @param {Job} job */
export function lagCard(job) {
  const unit = { round: roundSpan, tickText: spanText, text: spanText };
  const ifEmpty = job.hasEnded ? 'None was measured.' : 'There is no watermark yet.';
  return card(
    'lag',
    'Watermark lag',
    'behind the clock',
    historyChart(job, [{ key: 'lag', label: 'lag' }], unit, ifEmpty),
  );
}
