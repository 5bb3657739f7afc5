# The JSON API's OpenAPI description. openapi.py adds the filters, sort orders and record fields.
openapi: 3.1.0
info:
  title: Cluster Catalog
  version: "1"
  description: Read-only access to a catalog's public fields and its topic tree.
paths:
  /search:
    get:
      operationId: search
      summary: The best topics and the best records
      parameters:
        - &q {name: q, in: query, description: Blank matches every record., schema: {type: string, maxLength: 10000}, example: history}
        - &topic {name: topic, in: query, description: Search inside this topic., schema: {type: string}}
        - &any {name: any, in: query, description: Match any of the words., schema: {type: boolean}, example: true}
        - &scan {name: scan, in: query, description: Score only the best topics' records up to this share., schema: {type: number, exclusiveMinimum: 0, maximum: 1}, example: 0.1}
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 1000, default: 10}, example: 3}
        - {name: page, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 1}, example: 2}
      responses:
        "200":
          description: What `catalog search --json` prints
          content: {application/json: {schema: {$ref: "#/components/schemas/Results"}}}
        default: &error
          description: 400 for a bad parameter, 404 for an unknown id, 403 or 429 if regrouping is refused, 503 with Retry-After while the index is rebuilt
          content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  /regroup:
    get:
      operationId: regroup
      summary: The best thousand matches, sorted into fresh topics
      parameters: [*q, *topic, *any, *scan]
      responses:
        "200":
          description: The groups, largest first
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Group"}}}}
        default: *error
  /suggest:
    get:
      operationId: suggest
      summary: Topics, authors and titles for what has been typed so far
      parameters:
        - {name: q, in: query, schema: {type: string}, example: da}
      responses:
        "200":
          description: Up to twelve suggestions
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Suggestion"}}}}
        default: *error
  /topics:
    get:
      operationId: topics
      summary: The top topics
      parameters:
        - &depth {name: depth, in: query, description: Levels to give., schema: {type: integer, minimum: 1, maximum: 2, default: 1}, example: 2}
      responses:
        "200":
          description: The topics
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Topic"}}}}
        default: *error
  /topics/{id}:
    get:
      operationId: topic
      summary: A topic with its subtopics. For its records, search with `topic`.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}, example: t1}
        - *depth
      responses:
        "200":
          description: The topic
          content: {application/json: {schema: {$ref: "#/components/schemas/Topic"}}}
        default: *error
  /records/{id}:
    get:
      operationId: record
      summary: A record's public fields, its topics and records like it
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}, example: r1}
      responses:
        "200":
          description: The record
          content: {application/json: {schema: {$ref: "#/components/schemas/Record"}}}
        default: *error
components:
  schemas:
    Error:
      type: object
      required: [error]
      properties: {error: &text {type: string}}
    Hit:
      type: object
      required: [id, source_id, title, score]
      properties: {id: *text, source_id: *text, title: *text, score: {type: number}}
    Results:
      type: object
      required: [total, topics, hits, near_misses, did_you_mean, facets, scanned, in_scope]
      properties:
        total: &count {type: integer, minimum: 0}
        hits: &hits {type: array, items: {$ref: "#/components/schemas/Hit"}}
        topics:
          type: array
          items:
            type: object
            required: [id, label, count, path, hits]
            properties: {id: *text, label: *text, count: *count, path: &texts {type: array, items: *text}, hits: *hits}
        near_misses: *hits
        did_you_mean: {type: [string, "null"]}
        facets:
          type: object
          additionalProperties:
            type: array
            items:
              type: object
              required: [value, label, count]
              properties: {value: *text, label: *text, count: *count}
        scanned: {type: integer, description: How many records the search covered.}
        in_scope: {type: integer, description: How many it would have covered without `scan`.}
    Group:
      type: object
      required: [label, keywords, count, hits]
      properties: {label: *text, keywords: *texts, count: *count, hits: *hits}
    Suggestion:
      type: object
      required: [kind, text, id, count, url]
      properties:
        kind: {enum: [topic, author, title]}
        text: *text
        id: {type: [string, "null"]}
        count: {type: [integer, "null"]}
        url: {type: string, description: The page that it leads to.}
    Topic:
      type: object
      required: [id, label, size, keywords, see_also, children]
      properties:
        id: *text
        label: *text
        size: *count
        keywords: *texts
        see_also: *texts
        children: {type: array, items: {$ref: "#/components/schemas/Topic"}}
        path: &path
          description: From a top topic down to this one.
          type: array
          items: {type: object, required: [id, label], properties: {id: *text, label: *text}}
    Record:
      type: object
      required: [id, source_id, title, authors, year, subjects, topic_path, placements, similar]
      properties:
        id: *text
        columns: {type: object, additionalProperties: *text}
        stamp: {type: string, description: Lets this catalog know the record again in an import.}
        topic_path: *texts
        topic: *text
        placements:
          type: array
          items: {type: object, required: [path, words], properties: {path: *path, words: *texts}}
        similar: *hits
