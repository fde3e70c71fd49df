export { default } from './page.css'
