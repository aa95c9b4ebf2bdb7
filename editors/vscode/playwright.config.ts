import { defineConfig } from '@playwright/test';

// The limits are for a slow, busy machine. Nothing waits longer than it must.
export default defineConfig({
  testDir: 'test',
  workers: 1,
  timeout: 30 * 60_000,
  expect: { timeout: 300_000 },
  reporter: [['list', { printSteps: true }]],
  use: {
    actionTimeout: 300_000,
    navigationTimeout: 300_000,
    viewport: { width: 1200, height: 800 },
    deviceScaleFactor: 1.5,
  },
});
