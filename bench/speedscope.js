// Times speedscope's import of a Chrome trace in headless Chromium. See docs/performance.md.
// Usage: node bench/speedscope.js TRACE.json, with speedscope and playwright-core in NODE_PATH and chromium in PATH.
const {execSync} = require('node:child_process');
const path = require('node:path');
const {pathToFileURL} = require('node:url');
const {chromium} = require('playwright-core');

async function cpuSeconds(session) {
  const {processInfo} = await session.send('SystemInfo.getProcessInfo');
  return processInfo.reduce((sum, process) => sum + process.cpuTime, 0);
}

async function measure(browser, trace) {
  const release = path.join(path.dirname(require.resolve('speedscope/package.json')), 'dist', 'release');
  const session = await browser.newBrowserCDPSession();
  const page = await browser.newPage({viewport: {width: 1920, height: 1080}, offline: true});
  page.setDefaultTimeout(20 * 60 * 1000);
  await page.goto(pathToFileURL(path.join(release, 'index.html')).href);
  await page.waitForSelector('input[type=file]', {state: 'attached'});
  const [start, cpuStart] = [performance.now(), await cpuSeconds(session)];
  await page.setInputFiles('input[type=file]', trace);
  const failure = new Promise((resolve, reject) => page.on('dialog', dialog => reject(new Error(dialog.message()))));
  await Promise.race([failure, page.waitForFunction(() => document.title.endsWith(' - speedscope'))]);
  const [wall, cpu] = [(performance.now() - start) / 1000, (await cpuSeconds(session)) - cpuStart];
  console.log(`${wall.toFixed(1)} s by the clock, ${cpu.toFixed(1)} s of CPU`);
}

(async () => {
  const browser = await chromium.launch({
    executablePath: execSync('command -v chromium').toString().trim(),
    args: ['--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync',
           '--enable-unsafe-swiftshader'],
  });
  await measure(browser, process.argv[2]).finally(() => browser.close());
})();
