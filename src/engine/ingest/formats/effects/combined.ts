import { InputError } from '../../../model/limits';
import { parseTime } from '../../../model/time';
import { type Ignored, share, type TextFormat, type TextReader } from '../../format';
import { withoutCollector } from './collectors';
import { httpEffect, NO_REQUEST, takeExtras } from './http';
import { stated } from './request';

const QUOTED = String.raw`[^"\\]*(?:\\.[^"\\]*)*`;
/** An address, or a forwarded-for list in its place. */
const CLIENT = String.raw`(?:[^\s,]+, ){0,32}\S+`;
/** The identity column and the user. Only the usual dash in the first shows where a name with spaces begins. */
const USER = String.raw`(?:\S+ (\S+)|- (?!- )([^[]{1,256}?))`;
/** Apache's `vhost_combined` puts the host first, and its `common` ends at the size. */
const LINE = new RegExp(
  String.raw`^(?:(\S+) )??(${CLIENT}) ${USER} \[(\d\d/\w{3}/\d{4}:[^\]]+)\] "(?:([A-Z-]+) (${QUOTED})|${QUOTED})" (\d{3}) \S+(?: "${QUOTED}" "(${QUOTED})")?(.*)`,
);
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** `23/Mar/2018:12:31:01 +0000` as epoch milliseconds, or unchanged if it is no time. */
function timeOf(text: string): number | string {
  const month = String(MONTHS.indexOf(text.slice(3, 6).toLowerCase()) + 1).padStart(2, '0');
  return parseTime(`${text.slice(7, 11)}-${month}-${text.slice(0, 2)}T${text.slice(12)}`)?.ms ?? text;
}

export const combinedAccess: TextFormat = {
  id: 'access-combined',
  title: 'Web server access log',
  foundAt: "nginx's or Apache's `access.log`, in the common or combined layout, with any further columns.",
  carries: ['effect'],
  proves: 'That a request with this method and path reached the server, and the status that it got.',
  cannotProve:
    'What the body asked for, or which tool call sent it unless a traceparent, request id or idempotency key is logged. A 5xx does not show that nothing changed.',
  framing: 'text',
  stateless: true,
  detect: (lines) => share(lines, (line) => LINE.test(withoutCollector(line))),
  open(out): TextReader {
    let lastTime = '';
    let timestamp: number | string = '';
    return {
      read(record): Ignored {
        const match = LINE.exec(withoutCollector(record.text));
        if (!match) throw new InputError('the line is not in the common or combined access log layout');
        const [, host, client, user, fullName, time, method, request, status, agent, extras] = match;
        if (!stated(method)) return NO_REQUEST;
        if (time !== lastTime) [lastTime, timestamp] = [time, timeOf(time)];
        const protocol = request.lastIndexOf(' HTTP/');
        const event = httpEffect({
          component: 'web server',
          timestamp,
          method,
          host: stated(host),
          path: protocol < 0 ? request : request.slice(0, protocol),
          status: Number(status),
          user: stated(user ?? fullName),
          client: stated(client),
          agent: stated(agent),
        });
        takeExtras(event, extras);
        out.emit(record, event);
        return undefined;
      },
    };
  },
};
