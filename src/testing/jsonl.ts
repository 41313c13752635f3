export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
