{# One XML sitemap of topic or record URLs. `stem` is the URL without the id. #}
<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for id in ids %}
<url><loc>{{ stem ~ id }}</loc></url>
{% endfor %}
</urlset>
