{# The OpenSearch description, with which a browser adds the catalog as a search engine. #}
<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>{{ name[:16] }}</ShortName>
  <Description>Search {{ name }}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Url type="text/html" template="{{ url_for('pages.search', _external=true) }}?q={searchTerms}"/>
  <Url type="application/json" template="{{ url_for('api.search', _external=true) }}?q={searchTerms}"/>
</OpenSearchDescription>
