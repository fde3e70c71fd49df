/** Opens the working directory as a workspace, since the host's own picker may be a native dialog. */
export const inject = ['workspaceRegistry']

export async function apply(ctx) {
  await ctx.workspaceRegistry.create(process.cwd())
}
