import { describe, expect, it } from 'vitest';
import { InputError } from './limits';
import { formatTime } from './time';
import { zonedTime } from './zone';

describe('zonedTime', () => {
  it.each([
    ['2026-01-15 12:00:00.123456', 'UTC', undefined, '2026-01-15T12:00:00.123456Z'],
    ['2026-01-15 12:00:00', 'MSK', undefined, '2026-01-15T09:00:00.000Z'],
    ['2012-01-15 12:00:00', 'MSK', undefined, '2012-01-15T08:00:00.000Z'],
    ['2026-07-15 12:00:00', 'cest', 'Asia/Tokyo', '2026-07-15T10:00:00.000Z'],
    ['2026-01-15 12:00:00', '-03', undefined, '2026-01-15T15:00:00.000Z'],
    ['2026-01-15 12:00:00', '+0545', undefined, '2026-01-15T06:15:00.000Z'],
    ['2026-01-15 12:00:00', undefined, 'UTC+2', '2026-01-15T10:00:00.000Z'],
    ['2026-07-15T12:00:00', undefined, 'America/New_York', '2026-07-15T16:00:00.000Z'],
    ['2026-01-15 12:00:00', 'IST', 'Asia/Kolkata', '2026-01-15T06:30:00.000Z'],
    ['2026-11-01 01:30:00', 'CDT', 'America/Chicago', '2026-11-01T06:30:00.000Z'],
    ['2026-11-01 01:30:00', 'CST', 'America/Chicago', '2026-11-01T07:30:00.000Z'],
  ])('reads %s %s, given %s', (local, named, given, expected) => {
    expect(formatTime(zonedTime(local, named, given))).toBe(expected);
  });

  it.each([
    ['2026-01-15 12:00:00', 'CST', undefined, /“CST” is ambiguous; give the zone/],
    ['2026-01-15 12:00:00', 'XYZ', undefined, /“XYZ” is unknown; give the zone/],
    ['2026-01-15 12:00:00', undefined, undefined, /names no zone; give the zone/],
    ['2026-01-15 12:00:00', undefined, 'Mars/Olympus', /“Mars\/Olympus” is unknown/],
    ['2026-01-15 12:00:00', undefined, 'IST', /“IST” is unknown or ambiguous/],
    ['2026-11-01 01:30:00', undefined, 'America/Chicago', /occurs twice/],
    ['2026-03-08 02:30:00', undefined, 'America/Chicago', /does not exist/],
    ['2026-02-30 12:00:00', 'UTC', undefined, /is not a date and time/],
  ])('refuses %s %s, given %s', (local, named, given, message) => {
    expect(() => zonedTime(local, named, given)).toThrow(InputError);
    expect(() => zonedTime(local, named, given)).toThrow(message);
  });
});
