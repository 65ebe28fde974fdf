#include "pva/analysis/trace/pieces.h"

#include <math.h>

/* A row's summary is a pyramid. Level n has a Node for each whole run of 4^n blocks; level 1 comes first. */
#define LEVEL_BITS 2
#define FAN_OUT (1U << LEVEL_BITS)
#define MAX_LEVELS 16

typedef struct {
  guint8 shade;
  guint8 cover;
} Node;

typedef struct {
  float time[PVA_N_SHADES];
  guint64 shades; /* those that have any */
} Mix;

guint8 pva_block_shade(const PvaLaneLayout *lane, guint32 id) {
  return pva_action_ink(pva_event_action(lane->trace, pva_block_event(lane, id))) +
         (id & PVA_BLOCK_GROUP ? PVA_SHADE_GROUP : 0);
}

static void mix_in(Mix *mix, guint shade, float time) {
  guint64 bit = (guint64)1 << shade;
  mix->time[shade] = mix->shades & bit ? mix->time[shade] + time : time;
  mix->shades |= bit;
}

static void mix_block(Mix *mix, const PvaLaneLayout *lane, const PvaPlaced *placed) {
  mix_in(mix, placed->shade, pva_placed_to(lane, placed) - (gint64)placed->from);
}

/* Empties the mix into `outer`, which may be NULL. */
static Node settle(Mix *mix, double span, Mix *outer) {
  guint most = __builtin_ctzll(mix->shades);
  double all = 0;
  for (; mix->shades; mix->shades &= mix->shades - 1) {
    guint shade = __builtin_ctzll(mix->shades);
    most = mix->time[shade] > mix->time[most] ? shade : most;
    all += mix->time[shade];
    if (outer)
      mix_in(outer, shade, mix->time[shade]);
  }
  return (Node){most, all >= span ? 255 : 255 * all / span};
}

static double span_of(const PvaLaneLayout *lane, const PvaBlockRow *row, guint32 first, guint32 end) {
  return pva_placed_to(lane, pva_row_placed(row, end - 1)) - (gint64)pva_row_placed(row, first)->from;
}

static Node *node_at(const PvaBlockRow *row, guint level, guint32 position) {
  guint32 index = MIN(position >> level * LEVEL_BITS, (row->blocks->len >> level * LEVEL_BITS) - 1);
  while (--level > 0)
    index += row->blocks->len >> level * LEVEL_BITS;
  return &g_array_index(row->summary, Node, index);
}

GArray *pva_row_summary_new(void) {
  return g_array_new(FALSE, TRUE, sizeof(Node));
}

void pva_row_summarise(const PvaLaneLayout *lane, PvaBlockRow *row) {
  guint32 n_blocks = row->blocks->len;
  if (n_blocks <= FAN_OUT)
    return;
  g_array_set_size(row->summary, n_blocks / (FAN_OUT - 1));
  Mix mixes[MAX_LEVELS + 1] = {0};
  for (guint32 end = 1; end <= n_blocks; end++) {
    mix_block(&mixes[1], lane, pva_row_placed(row, end - 1));
    for (guint level = 1; level < MAX_LEVELS && end % (1U << level * LEVEL_BITS) == 0; level++)
      *node_at(row, level, end - 1) =
          settle(&mixes[level], span_of(lane, row, end - (1U << level * LEVEL_BITS), end), &mixes[level + 1]);
  }
}

/* Gallops from `guess`, since one column holds about as many blocks as the one before. */
static guint32 seek_near(const PvaBlockRow *row, guint32 low, gint64 guess, double time) {
  guint32 high = row->blocks->len;
  gint64 start = ceil(CLAMP(time, -1, 0x1p60));
  for (gint64 stride = 1; low < high; stride = MIN(stride * 2, G_MAXUINT32)) {
    gboolean is_galloping = guess >= low && guess < high;
    guint32 probe = is_galloping ? guess : low + (high - low) / 2;
    gboolean is_before = (gint64)pva_row_placed(row, probe)->from < start;
    *(is_before ? &low : &high) = probe + is_before;
    guess = !is_galloping ? -1 : is_before ? guess + stride : guess - stride;
  }
  return low;
}

guint32 pva_row_seek(const PvaBlockRow *row, guint32 first, double time) {
  return seek_near(row, first, -1, time);
}

static Node describe(const PvaLaneLayout *lane, const PvaBlockRow *row, PvaRange positions, double column_span) {
  guint32 n = positions.end - positions.first;
  if (n > FAN_OUT) {
    Node node = *node_at(row, (g_bit_storage(n) - 1) / LEVEL_BITS, positions.first + n / 2);
    node.cover *= MIN(span_of(lane, row, positions.first, positions.end) / column_span, 1);
    return node;
  }
  Mix mix;
  mix.shades = 0;
  mix_block(&mix, lane, pva_row_placed(row, positions.first));
  for (guint32 i = positions.first + 1; i < positions.end; i++)
    mix_block(&mix, lane, pva_row_placed(row, i));
  return settle(&mix, column_span, NULL);
}

void pva_row_pieces(const PvaLaneLayout *lane, const PvaBlockRow *row, const double *edges, guint n_columns,
                    GArray *pieces) {
  guint32 position = pva_row_seek(row, 0, edges[0]);
  if (position > 0 && pva_placed_to(lane, pva_row_placed(row, position - 1)) > edges[0])
    position--;
  guint n_pieces = 0;
  guint32 column = 0;
  for (guint32 stride = 1; position < row->blocks->len;) {
    gint64 from = (gint64)pva_row_placed(row, position)->from;
    while (column < n_columns && edges[column + 1] <= from)
      column++;
    if (column == n_columns)
      break;
    double span = edges[column + 1] - edges[column];
    guint32 end = seek_near(row, position + 1, (gint64)position + stride, edges[column + 1]);
    if (from < edges[0])
      end = position + 1;
    else if (end > position + 1 && span_of(lane, row, end - 1, end) >= span)
      end--;
    PvaPiece piece = {{column, column + 1}, {position, end}};
    gint64 to = pva_placed_to(lane, pva_row_placed(row, end - 1));
    while (piece.columns.end < n_columns && edges[piece.columns.end] + edges[piece.columns.end + 1] < 2.0 * to)
      piece.columns.end++;
    Node node = describe(lane, row, piece.positions, span);
    piece.shade = node.shade;
    piece.cover = node.cover;
    if (n_pieces == pieces->len)
      g_array_set_size(pieces, n_pieces + n_columns);
    g_array_index(pieces, PvaPiece, n_pieces++) = piece;
    column = piece.columns.end - 1;
    stride = end - position;
    position = end;
  }
  g_array_set_size(pieces, n_pieces);
}
