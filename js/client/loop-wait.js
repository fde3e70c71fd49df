/** Says, while it lasts, that the guard is putting off a request. A wait writes nothing into the session. */
import { createElement as h, useEffect, useState } from 'react'
import { ask } from './api.js'

/** Under the shortest wait. */
const ASK_EVERY_MS = 1500

/** @param {Omit<import('./loop-row.js').LoopRowProps, 'node'>} props */
export function LoopWait({ sessionId, useSession, t }) {
  const isRunning = useSession((session) => session.running)
  const [wait, setWait] = useState(/** @type {{waitMs: number, excerpt: string} | null} */ (null))

  useEffect(() => {
    if (!isRunning) return undefined
    let isCurrent = true
    const timer = setInterval(async () => {
      const latest = await ask('wait', { session: sessionId }).catch(() => null)
      if (isCurrent) setWait(latest)
    }, ASK_EVERY_MS)
    return () => {
      isCurrent = false
      clearInterval(timer)
      setWait(null)
    }
  }, [sessionId, isRunning])

  if (!wait) return null
  return h(
    'p',
    { className: 'unloop-wait', role: 'status' },
    h('b', null, t('wait', { seconds: Math.ceil(wait.waitMs / 1000) })),
    h('span', null, t('waitMeans')),
    h('code', null, wait.excerpt),
  )
}
