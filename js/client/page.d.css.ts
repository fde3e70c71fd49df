/** The bundler hands the sheet over as text. */
declare const text: string
export default text
