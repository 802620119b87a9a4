// How far records are out of order, against the delay that the job allows them.

import { html } from './dom.js';
import { axis, card, emptyNote, legend, marker, named, percent } from './parts.js';
import { DAY, HOUR, MINUTE, SECOND, shareText, spanText, sumOf } from './words.js';

/** @import { DisorderRange, Input, Job } from './types.js' */

/** They are of one width on a logarithmic axis. */
const BAR_COUNT = 48;

/** @param {DisorderRange[]} ranges @param {number} share */
function quantileOf(ranges, share) {
  let left = share * sumOf(ranges, (range) => range.records);
  return ranges.find((range) => (left -= range.records) <= 0)?.upTo ?? 0;
}

/**
 * Spreads each range's records over the bars that it overlaps.
 * @param {DisorderRange[]} ranges @param {(span: number) => number} placeOf
 */
function barsOf(ranges, placeOf) {
  const bars = Array(BAR_COUNT).fill(0);
  for (const { from, upTo, records } of ranges) {
    const [start, end] = [placeOf(from) * BAR_COUNT, placeOf(upTo + 1) * BAR_COUNT];
    for (let bar = Math.floor(start); bar < Math.min(end, BAR_COUNT); ++bar) {
      bars[bar] += (records * (Math.min(end, bar + 1) - Math.max(start, bar))) / (end - start);
    }
  }
  return bars;
}

/** @param {DisorderRange[]} ranges Without the records that were in order. @param {Input} input @param {number} total */
function disorderPlot(ranges, { delay }, total) {
  const least = 10 ** Math.floor(Math.log10(Math.min(ranges[0].from, delay || Infinity)));
  const most = Math.max(2 * ranges[ranges.length - 1].upTo, 2 * (delay ?? 0), 100 * least);
  const placeOf = (/** @type {number} */ span) => Math.log(Math.max(span, least) / least) / Math.log(most / least);
  const spanAt = (/** @type {number} */ bar) => least * (most / least) ** (bar / BAR_COUNT);
  const bars = barsOf(ranges, placeOf);
  const tallest = Math.max(...bars);
  const isExceeded = delay !== null && ranges[ranges.length - 1].from > delay;
  const spans = [1, 10, 100, SECOND, 10 * SECOND, MINUTE, 10 * MINUTE, HOUR, DAY, 30 * DAY, 365 * DAY];
  return html(
    'div',
    'plot histogram',
    bars.map((records, bar) =>
      html('i', {
        class: isExceeded && spanAt(bar + 0.5) > delay ? 'beyond' : '',
        style: `height:${records > 0 ? `max(2px,${percent(records / tallest)})` : 0}`,
        title: `${spanText(spanAt(bar))} to ${spanText(spanAt(bar + 1))}: ${shareText(records / total)}`,
      }),
    ),
    delay !== null && marker(placeOf(delay), `delay ${spanText(delay)}`, ''),
    axis(
      spans
        .filter((span) => span >= least && span <= most)
        .map((span) => ({ at: placeOf(span), text: spanText(span) })),
    ),
  );
}

/** @param {Input} input */
function disorderFigures(input) {
  const { disorder, delay } = input;
  const total = sumOf(disorder, (range) => range.records);
  const shareAbove = (/** @type {number} */ span) =>
    sumOf(disorder, (range) => (range.from > span ? range.records : 0)) / total;
  /** @param {string} label @param {string} text */
  const figure = (label, text) => html('div', '', html('dt', '', label), html('dd', '', text));
  const outOfOrder = disorder.filter((range) => range.upTo > 0);
  return [
    html(
      'dl',
      'figures',
      figure('in order', shareText(1 - shareAbove(0))),
      figure('p95', spanText(quantileOf(disorder, 0.95))),
      figure('p99', spanText(quantileOf(disorder, 0.99))),
      figure('max', spanText(disorder[disorder.length - 1].upTo)),
      delay !== null && figure('beyond the delay', shareText(shareAbove(delay))),
    ),
    outOfOrder.length > 0 ? disorderPlot(outOfOrder, input, total) : emptyNote('Every record has been in order.'),
  ];
}

/** @param {Job} job */
export function disorderCard(job) {
  const inputs = job.vertices.flatMap(({ name, input }) => (input?.disorder.length ? [{ name, input }] : []));
  if (inputs.length === 0)
    return card('disorder', 'Disorder', null, emptyNote('No record with a time has been measured.'));
  return card(
    'disorder',
    'Disorder',
    [legend('read', 'within the delay'), legend('late', 'beyond it')],
    inputs.map(({ name, input }) =>
      html('div', '', inputs.length > 1 && html('h3', '', named(name)), disorderFigures(input)),
    ),
  );
}
