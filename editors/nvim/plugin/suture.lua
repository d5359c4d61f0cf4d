if vim.g.loaded_suture then
  return
end
vim.g.loaded_suture = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('suture needs Neovim 0.11 or later.', vim.log.levels.WARN)
  return
end

vim.api.nvim_create_user_command('Suture', function(given)
  require('suture').edit(0, given.line1, given.line2, given.args)
end, { range = true, nargs = '*', desc = 'Edit the selected code by instruction' })

vim.api.nvim_create_user_command('SutureCancel', function()
  require('suture').cancel()
end, { desc = "Cancel suture's edits in progress" })

vim.lsp.enable('suture')
