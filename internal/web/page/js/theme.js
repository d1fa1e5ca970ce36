// Light or dark. A classic script, so that the saved choice applies before the first paint.
{
  const root = document.documentElement;
  const storage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null; // storage is switched off; the choice then lasts until a reload
    }
  };
  root.dataset.theme = storage((s) => s.getItem('theme')) ?? 'system';

  addEventListener('DOMContentLoaded', () => {
    document.getElementById('theme').addEventListener('click', () => {
      const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
      const shown = root.dataset.theme === 'system' ? system : root.dataset.theme;
      const next = shown === 'dark' ? 'light' : 'dark';
      root.dataset.theme = next === system ? 'system' : next;
      storage((s) => s.setItem('theme', root.dataset.theme));
    });
  });
}
