/** Test and local models reuse shorter ids. */
const UNIQUE_LENGTH = 20;
/** Some models make an id of the tool's name and a counter, as in `functions.get_weather:0`. */
const COUNTED = /^functions[._-].*[:_-]\d+$/;

/** Whether a model's call id names one call everywhere. Any other names one only within its session. */
export function isUniqueCallId(id: string | undefined): boolean {
  return id !== undefined && id.length >= UNIQUE_LENGTH && !COUNTED.test(id);
}
