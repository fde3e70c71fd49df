/** Every colour is one of the host's tokens, so light and dark follow the host. */
export const STYLES = `
.unloop-page { max-width: 760px; color: var(--dsw-alias-label-primary); font-size: 14px; line-height: 22px }
.unloop-page h2 { margin: 0 0 6px; font-size: 18px; font-weight: 600 }
.unloop-page fieldset { min-width: 0; margin: 0; padding: 0; border: 0 }
.unloop-page p { margin: 0; color: var(--dsw-alias-label-tertiary); font-size: 12px; line-height: 18px }
.unloop-page :is(button, summary):focus-visible, .unloop-choices label:has(:focus-visible) {
  outline: 2px solid var(--dsw-alias-state-business-primary); outline-offset: 1px }
.unloop-page :is(button, input, textarea):disabled { opacity: .5; cursor: default }

.unloop-note { margin-top: 12px; padding: 10px 14px; border-radius: 12px; font-size: 13px; line-height: 20px;
  background: var(--dsw-alias-state-warn-tertiary); overflow-wrap: anywhere }
.unloop-note ul { margin: 4px 0; padding-left: 18px }
.unloop-link { padding: 0; border: 0; background: none; font: inherit; font-size: 12px; line-height: 18px; cursor: pointer;
  color: var(--dsw-alias-state-business-primary) }
.unloop-link:hover { text-decoration: underline }

.unloop-field { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 24px; padding: 14px 0;
  border-bottom: .5px solid var(--dsw-alias-border-l2) }
.unloop-about { display: grid; flex: 1 1 200px; gap: 4px; min-width: 0 }
.unloop-title { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 8px }
.unloop-title code { color: var(--dsw-alias-label-tertiary); font: 11px var(--ds-font-family-code, monospace) }
.unloop-page .unloop-problem { flex-basis: 100%; color: var(--dsw-alias-state-error-primary); overflow-wrap: anywhere }

.unloop-choices { display: flex; padding: 3px; border-radius: 12px; background: var(--dsw-alias-bg-module-platform) }
.unloop-choices label { position: relative; padding: 4px 12px; border-radius: 9px; font-size: 13px; white-space: nowrap;
  color: var(--dsw-alias-label-secondary) }
.unloop-choices label:hover { color: var(--dsw-alias-label-primary) }
.unloop-choices label:has(:checked) { color: var(--dsw-alias-label-primary);
  background: var(--dsw-alias-button-elevated-fill); box-shadow: 0 0 0 .5px var(--dsw-alias-border-l4) }
.unloop-page .unloop-choices input { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; opacity: 0; cursor: pointer }

.unloop-switch { width: 36px; height: 20px; padding: 2px; border: 0; border-radius: 10px; corner-shape: round; cursor: pointer;
  background: var(--dsw-alias-border-l3) }
.unloop-switch::after { content: ''; display: block; width: 16px; height: 16px; border-radius: 50%; corner-shape: round;
  background: var(--dsw-alias-label-primary-foreground); transition: translate .12s }
.unloop-switch[aria-checked=true] { background: var(--dsw-alias-brand-primary) }
.unloop-switch[aria-checked=true]::after { translate: 16px }

.unloop-box { box-sizing: border-box; width: 96px; padding: 6px 12px; border: 1px solid transparent; border-radius: 12px;
  outline: 0; background: var(--dsw-alias-bg-module-platform); color: inherit; font: inherit; text-align: center }
.unloop-field:is([data-type=array], [data-type=object]) .unloop-box { width: 100%; text-align: left; resize: vertical }
.unloop-box::placeholder { color: var(--dsw-alias-label-caption) }
.unloop-box:focus { border-color: var(--dsw-alias-brand-primary) }
.unloop-box[aria-invalid=true] { border-color: var(--dsw-alias-state-error-primary) }

.unloop-group { border-bottom: .5px solid var(--dsw-alias-border-l2) }
.unloop-group > summary { display: flex; align-items: baseline; gap: 8px; padding: 12px 0; font-weight: 500; cursor: pointer }
.unloop-group > summary small { color: var(--dsw-alias-label-tertiary); font-size: 12px; font-weight: 400 }
.unloop-group > summary::after { content: ''; align-self: center; width: 6px; height: 6px; margin: -4px 6px 0 auto; rotate: 45deg;
  border: solid var(--dsw-alias-label-tertiary); border-width: 0 1px 1px 0 }
.unloop-group[open] > summary::after { margin-top: 4px; rotate: 225deg }
.unloop-group:not([open]):has(.unloop-problem) > summary { color: var(--dsw-alias-state-error-primary) }
.unloop-group .unloop-field { margin-left: 16px; border-top: .5px solid var(--dsw-alias-border-l2); border-bottom: 0 }

.unloop-incident { color: var(--dsw-alias-label-tertiary); font-size: 13px; line-height: 20px }
.unloop-incident summary { display: flex; align-items: center; gap: 8px; white-space: nowrap; cursor: pointer }
.unloop-incident summary::before { content: ''; flex: none; width: 6px; height: 6px; margin: 0 2px; border-radius: 50%;
  corner-shape: round; background: var(--dsw-alias-state-warn-primary) }
.unloop-incident[data-action=stop] summary::before { background: var(--dsw-alias-state-error-primary) }
.unloop-incident b { color: var(--dsw-alias-label-secondary); font-weight: 500 }
.unloop-incident summary span { overflow: hidden; text-overflow: ellipsis }
.unloop-incident p { margin: 6px 0 0 18px; white-space: pre-wrap; overflow-wrap: anywhere }
`
