local suture = require('suture')

return {
  cmd = { 'suture', 'lsp' },
  -- Neovim takes a .h file for C++.
  filetypes = {
    'python', 'javascript', 'javascriptreact', 'typescript', 'typescriptreact',
    'go', 'rust', 'java', 'c', 'cpp',
  },
  -- One server for all files: it finds each one's project, and must see every unsaved buffer.
  root_dir = function(_, found)
    found(vim.fn.getcwd())
  end,
  reuse_client = function(client)
    return client.name == 'suture' and not client:is_stopped()
  end,
  -- What `apply_edit` adds to Neovim's own abilities.
  capabilities = {
    workspace = { workspaceEdit = { documentChanges = true, failureHandling = 'textOnlyTransactional' } },
  },
  on_init = suture.share_more,
  commands = { ['suture.edit'] = suture.edit_action },
  handlers = {
    ['workspace/applyEdit'] = suture.apply_edit,
    ['window/showMessage'] = suture.show_message,
    ['$/progress'] = suture.show_progress,
  },
}
