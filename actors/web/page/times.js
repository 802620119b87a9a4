// Times in a job's zone, and axes of time.

import { DAY, HOUR, MINUTE, SECOND } from './words.js';

/** @import { JobSummary, Zone } from './types.js' */

/** @type {Map<string, (time: number) => string>} */
const FORMATS = new Map();

/** @param {Zone} zone */
function makeFormat(zone) {
  /** Swedish writes `2024-01-31 10:05:00`. @param {string} timeZone */
  const formatIn = (timeZone) => new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' });
  try {
    return formatIn(zone.name).format;
  } catch {
    const utc = formatIn('UTC');
    return (/** @type {number} */ time) => utc.format(time + zone.offset);
  }
}

/** The last watermark of a job whose input has ended. @param {number} time */
export function isEndOfTime(time) {
  return time > 9.2e18;
}

/** @param {number} time @param {Zone} zone */
export function dateTimeText(time, zone) {
  const beyondDates = 8e15;
  if (Math.abs(time) > beyondDates) return `${time.toExponential(2)}ms`;
  const key = `${zone.name} ${zone.offset}`;
  const format = FORMATS.get(key) ?? makeFormat(zone);
  FORMATS.set(key, format);
  return format(time);
}

/** Without the date if that is the job's today. @param {number} time @param {JobSummary} job */
export function timeText(time, job) {
  const [date, clock] = dateTimeText(time, job.zone).split(' ');
  if (!clock) return date;
  return dateTimeText(job.now, job.zone).startsWith(date) ? clock : `${date} ${clock}`;
}

/** @param {number | null} watermark @param {JobSummary} job */
export function watermarkText(watermark, job) {
  if (watermark === null) return 'none yet';
  return isEndOfTime(watermark) ? 'end of input' : timeText(watermark, job);
}

/** The shortest round duration that is at least `span`. @param {number} span */
export function roundSpan(span) {
  const sixtieths = [1, 2, 5, 10, 15, 30];
  const steps = [
    ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
    ...sixtieths.map((count) => count * SECOND),
    ...sixtieths.map((count) => count * MINUTE),
    ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ];
  return steps.find((step) => step >= span) ?? roundNumber(span / DAY) * DAY;
}

/** The least of 1, 2, 5, 10 and so on that is at least `number`. @param {number} number */
export function roundNumber(number) {
  const power = 10 ** Math.floor(Math.log10(Math.max(number, 1)));
  return power * ([1, 2, 5].find((digit) => digit * power >= number) ?? 10);
}

/**
 * Up to `most` round times. `at` goes from 0 at `from` to 1 at `to`.
 * @param {number} from @param {number} to @param {number} most @param {Zone} zone
 */
export function timeTicks(from, to, most, zone) {
  const step = roundSpan(Math.max((to - from) / most, SECOND));
  const first = Math.ceil((from + zone.offset) / step) * step - zone.offset;
  const times = Array.from({ length: most }, (_, count) => first + count * step).filter((time) => time <= to);
  return times.map((time) => {
    const [date, clock = date] = dateTimeText(time, zone).split(' ');
    const ofDay = step < MINUTE ? clock : clock.slice(0, 5);
    return { at: (time - from) / (to - from), text: step >= DAY || ofDay === '00:00' ? date : ofDay };
  });
}
