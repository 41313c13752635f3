import which from 'which';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** The Chromium in the setting or on PATH. If there is none, Playwright uses its own. */
export const executablePath =
  process.env.TRACEBIND_CHROMIUM ||
  NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean) ||
  undefined;

export const launchOptions = {
  executablePath,
  args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
};
