import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { executablePath } from './browser';

if (!executablePath && !existsSync(chromium.executablePath())) {
  execSync('npx playwright install chromium', { stdio: 'inherit' });
}
