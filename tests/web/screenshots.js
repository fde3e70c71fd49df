/** Retakes the pictures of the settings page in docs/images. */
import { join } from 'node:path'
import { CHECKOUT, NEWEST } from '../support/index.js'
import { WebApp } from './web-app.js'

const PICTURES = { 'en-US': 'settings.png', 'zh-CN': 'settings.zh.png' }

const app = await WebApp.create({ host: NEWEST })
try {
  for (const [locale, file] of Object.entries(PICTURES)) {
    await app.start({ locale })
    await app.openSettings()
    await app.page.mouse.move(0, 0)
    // The dialog's round corners would show the backdrop.
    const style = '[role=dialog] { border-radius: 0 !important }'
    await app.page.getByRole('dialog').screenshot({ path: join(CHECKOUT, 'docs/images', file), style })
  }
} finally {
  await app.close()
}
