import { InputError } from '../../../../model/limits';
import type { Location } from '../../../../model/source';
import { formatTime } from '../../../../model/time';
import { zonedTime } from '../../../../model/zone';
import type { Output } from '../../../format';

const LOCAL_TIME = /^\d{4}-\d\d-\d\d[T ][\d:.,]+$/;

/** Reads times that name no zone. Without one, a call loses its place on the timeline, and nothing more. */
export class LocalTimes {
  private hasWarned = false;

  constructor(
    private readonly out: Output,
    private readonly zone: string | undefined,
  ) {}

  read(time: string, at: Location): string {
    if ((this.hasWarned && !this.zone) || !LOCAL_TIME.test(time)) return time;
    try {
      return formatTime(zonedTime(time, undefined, this.zone));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!this.hasWarned)
        this.out.notice({ sentence: `Calls are read without their times, as ${error.message}.`, at });
      this.hasWarned = true;
      return time;
    }
  }
}
