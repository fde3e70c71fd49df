/** Retakes the pictures in docs/images. */
import { join } from 'node:path'
import { CHECKOUT, endless, NEWEST } from '../support/index.js'
import { WebApp } from './web-app.js'

const SCENES = [
  {
    locale: 'en-US',
    suffix: '',
    task: 'Why does the CSV parser drop the last field?',
    plan: 'The last field is lost when a row ends in a comma, so I should look at splitRow.\n',
    loop: 'Wait, let me check that again.\n',
    answer: 'splitRow stops at a trailing comma. Push the empty field before it returns.',
  },
  {
    locale: 'zh-CN',
    suffix: '.zh',
    task: 'CSV 解析器为什么会丢掉最后一个字段？',
    plan: '一行以逗号结尾时最后一个字段会丢失，应该先看 splitRow。\n',
    loop: '等等，我再确认一下。\n',
    answer: 'splitRow 遇到行尾的逗号就停止了。在返回之前补上这个空字段即可。',
  },
]
const MARGIN = 20

const picture = (name) => join(CHECKOUT, 'docs/images', `${name}.png`)

async function photographChat(app, { suffix, task, plan, loop, answer }) {
  const { page } = app
  await app.say(task, [{ reasoning: endless(loop, { intro: plan }) }, answer])
  const row = page.locator('.unloop-incident')
  await row.locator('summary').click()
  await row.locator('code').waitFor()
  await page.getByText(answer).waitFor()
  await page.mouse.move(0, 0)
  // The host folds the finished turn with an animation.
  await page.waitForTimeout(2000)
  const [top, column, bottom] = await Promise.all(
    [page.getByText(task).last(), row, page.getByText(answer)].map((part) => part.boundingBox()),
  )
  const clip = {
    x: column.x - MARGIN,
    y: top.y - MARGIN,
    width: column.width + 2 * MARGIN,
    height: bottom.y + bottom.height - top.y + 2 * MARGIN,
  }
  await page.screenshot({ path: picture(`chat${suffix}`), clip })
}

async function photographSettings(app, { suffix }) {
  await app.openSettings()
  await app.page.mouse.move(0, 0)
  // The dialog's round corners would show the backdrop.
  const style = '[role=dialog] { border-radius: 0 !important }'
  await app.page.getByRole('dialog').screenshot({ path: picture(`settings${suffix}`), style })
}

const app = await WebApp.create({ host: NEWEST })
try {
  for (const scene of SCENES) {
    await app.start({ locale: scene.locale })
    await photographChat(app, scene)
    await photographSettings(app, scene)
  }
} finally {
  await app.close()
}
